"""The stages of a question, as the chat, `omos ask` and `omos eval` all run them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol, Self

from omos.domain import Choice, Context, Page, PageLink, Question, Reply
from omos.guide.audiences import Group
from omos.language import languages
from omos.language.languages import GERMAN
from omos.needs.catalogue import Facet
from omos.triage.verdict import Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """A section for the reader to judge."""

    # Its id on the German page, and on the version that is read.
    section: str
    read_section: str
    # The likely need that it serves best.
    need: str | None = None
    # The statuses that its headings name; empty where it is for everyone.
    audience: frozenset[Group] = frozenset()
    # Out of date, or for an age or a group that the asker has not named.
    is_aside: bool = False
    # For one town, which the asker has not named.
    is_elsewhere: bool = False
    # What speaks for it so far, by the names of the judge's weights.
    signals: Mapping[str, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    page: Page
    # The municipality's own version in the asker's language, if that is the one to be read.
    translation: Page | None = None
    # Where the asker is sent: to that version, even if its sections do not match the German ones.
    link: PageLink | None = None
    score: float = 0.0
    proposals: tuple[Proposal, ...] = ()

    def without(self, barred: Set[int]) -> Self:
        """For a search whose result is the page's text itself."""
        lines = (line for index, line in enumerate(self.page.lines) if index not in barred)
        return replace(self, page=replace(self.page, lines=tuple(lines)))

    def as_link(self) -> Self:
        """Without the text, which would only swell the next job."""
        own = self.translation and replace(self.translation, lines=())
        return replace(self, page=replace(self.page, lines=()), translation=own, proposals=())


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    page: Page
    lines: tuple[int, ...]


class Ruling(StrEnum):
    """What became of the editors' decision on a search's need."""

    PERSON = "person"
    PINNED = "pinned"
    # The reasons for which pinned lines are left aside, and the guide is read as usual.
    SUSPENDED = "suspended"
    NEED_UNCLEAR = "need_unclear"
    OTHER_CHOICE = "other_choice"
    OTHER_FACET = "other_facet"
    OTHER_STATUS = "other_status"
    OWN_SECTION = "own_section"


@dataclass(frozen=True, slots=True, kw_only=True)
class Grounds:
    """Why a search ended as it did."""

    # The likeliest needs, with their chances.
    needs: Mapping[str, float] = field(default_factory=dict)
    ruling: Ruling | None = None
    # The paths of barred pages, or pages with barred sections, that were among the best.
    barred: tuple[str, ...] = ()
    # Of each section that was read: its German page's path, its id, and the chance that it helps.
    weighed: tuple[tuple[str, str, float], ...] = ()
    # The chance from which a section is quoted.
    least: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """One thing asked. A message with two questions has two."""

    text: str
    language: str = GERMAN
    german: str | None = None
    # False for what we look up unasked, such as the counseling office.
    is_asked: bool = True
    # The encoder's, from triage to the retriever, so that the text goes through it once.
    vector: tuple[float, ...] = ()
    # By need: how many times likelier the conversation makes it than the text alone does.
    expected: Mapping[str, float] = field(default_factory=dict)
    candidates: tuple[Candidate, ...] = ()
    # What triage and the retriever made of the text.
    need: str | None = None
    facet: Facet | None = None
    status: Group | None = None
    # In years: the asker's own, or that of the one they ask for.
    age: int | None = None
    # Whether the asker has stated a status, an age or another group.
    is_personal: bool = False
    # A long message tells of a situation, even if it names no group.
    is_story: bool = False
    is_off_topic: bool = False
    # Such as a self-description, with no question so far.
    is_fragment: bool = False
    # The best page's lines, and a second page's.
    excerpt: Excerpt | None = None
    supplement: Excerpt | None = None
    # Whether the lines are for several groups, or for one that the asker may not be in.
    depends_on_status: bool = False
    # Offered where nothing is sure enough to quote.
    choices: tuple[Choice, ...] = ()
    grounds: Grounds = field(default_factory=Grounds)

    @property
    def tells_a_situation(self) -> bool:
        return self.is_personal or self.is_story

    @property
    def is_easily_misled(self) -> bool:
        """To speak of a child or a wife is no case of one's own yet; a status or an age is."""
        return bool(self.status or self.age or self.is_story)

    @property
    def is_legible(self) -> bool:
        return bool(self.german) or not languages.is_beyond_the_models(self.language)


@dataclass(frozen=True, slots=True, kw_only=True)
class Inquiry:
    """A question on its way. Pydantic's TypeAdapter turns it into a job's JSON and back."""

    question: Question
    # The language of the reply.
    language: str
    # That of the message itself.
    written_in: str = GERMAN
    # The whole message in German, where it was translated.
    german: str | None = None
    verdict: Verdict = field(default_factory=Verdict)
    # With this message in it.
    context: Context | None = None
    searches: tuple[Search, ...] = ()
    reader_version: str | None = None
    # What editors have barred: lines of the candidates by path, and whole pages.
    barred_lines: Mapping[str, frozenset[int]] = field(default_factory=dict)
    barred_addresses: frozenset[str] = frozenset()


class Stages(Protocol):
    """Each stage may raise; running it again with the same input is safe."""

    def triage(self, question: Question) -> Inquiry | Reply:
        """Reply at once to an emergency, a request for a person, small talk or gibberish."""

    def translate(self, inquiry: Inquiry) -> Inquiry: ...

    def retrieve(self, inquiry: Inquiry) -> Inquiry: ...

    def read(self, inquiry: Inquiry) -> Inquiry: ...

    def deliver(self, inquiry: Inquiry) -> Reply: ...
