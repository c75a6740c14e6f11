"""What was read in a message's files, as newcomer and counselor are shown it."""

from dataclasses import dataclass
from enum import StrEnum

from omos.domain import Enclosure, Legibility


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadWords:
    """Words of a letter. Each that may be misread has `[?]` behind it."""

    text: str
    # By machine, into the newcomer's language and, if the letter is not German, for the desk.
    translation: str | None = None
    german: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadPage(ReadWords):
    legibility: Legibility
    # False for a PDF's own text.
    is_recognised: bool = False


class MarkKind(StrEnum):
    SENDER = "sender"
    SUBJECT = "subject"
    DEADLINE = "deadline"
    APPOINTMENT = "appointment"
    SUM = "sum"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadMark(ReadWords):
    # At least one, in the order of MarkKind.
    kinds: tuple[MarkKind, ...]
    # The position in `pages` of the one on which it begins.
    page: int


@dataclass(frozen=True, slots=True, kw_only=True)
class LetterReading:
    language: str
    translated_into: str | None = None
    # Sender and subject first, then in the letter's order.
    marks: tuple[ReadMark, ...]
    # Those of all the message's files, in order.
    pages: tuple[ReadPage, ...]
    enclosure: Enclosure

    @property
    def has_text(self) -> bool:
        return any(page.text for page in self.pages)
