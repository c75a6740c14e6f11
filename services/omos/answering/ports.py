"""The stages of a question, as the chat, `omos ask` and `omos eval` all run them."""

from dataclasses import dataclass
from typing import Protocol

from omos.domain import Page, Question, Reply
from omos.languages import GERMAN


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    page: Page
    # The municipality's own version in the asker's language, if it has one.
    translation: Page | None = None
    score: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    page: Page
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """One thing asked. A message with two questions has two."""

    text: str
    # That of the text, once the retriever has looked at it.
    language: str = GERMAN
    german: str | None = None
    candidates: tuple[Candidate, ...] = ()
    excerpt: Excerpt | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Inquiry:
    """A question on its way. Pydantic's TypeAdapter turns it into a job's JSON and back."""

    question: Question
    # The language of the reply.
    language: str
    # The whole message in German, where it was translated.
    german: str | None = None
    searches: tuple[Search, ...] = ()
    reader_version: str | None = None


class Stages(Protocol):
    """Each stage may raise; running it again with the same input is safe."""

    def triage(self, question: Question) -> Inquiry | Reply:
        """Reply at once to an emergency, a request for a person, small talk or gibberish."""

    def translate(self, inquiry: Inquiry) -> Inquiry: ...

    def retrieve(self, inquiry: Inquiry) -> Inquiry: ...

    def read(self, inquiry: Inquiry) -> Inquiry: ...

    def deliver(self, inquiry: Inquiry) -> Reply: ...
