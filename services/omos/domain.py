"""The words that every part of OMoS shares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import StrEnum

MAX_MESSAGE_CHARACTERS = 4_000
# How many earlier messages are read again where no stored context knows of them.
HISTORY_MESSAGES = 5
# How much longer a conversation with an open case is kept: enough for a desk to come back from a
# closure. The privacy notice states it.
OPEN_CASE_GRACE = timedelta(days=30)

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85]")
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


class OmosError(Exception):
    """A fault whose text is one sentence that names the cause and the remedy."""

    code = "error"


class InputError(OmosError):
    """A message, file, argument or setting cannot be used as it is."""

    code = "bad_input"


class FieldError(InputError):
    """Says of each wrong field what is wrong with it. Its text is the first of these."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__(next(iter(faults.values())))
        self.faults = faults


class PlacedError(InputError):
    """A fault in one row of a file. `sentence` has a gap for the row, to be translated."""

    def __init__(self, sentence: str, place: object) -> None:
        super().__init__(sentence % place)
        self.sentence = sentence
        self.place = str(place)


class TooLongError(InputError):
    """What was refused unread may have told of an emergency."""


class LineKind(StrEnum):
    HEADING = "heading"
    SENTENCE = "sentence"
    LIST_ITEM = "list_item"
    CONTACT = "contact"


@dataclass(frozen=True, slots=True)
class Link:
    """Words of a line that lead to a web page, a mail address or a phone number."""

    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Line:
    """The smallest thing that can be quoted."""

    text: str
    kind: LineKind = LineKind.SENTENCE
    # Lines of one paragraph or one list item share a block, numbered in page order.
    block: int = 0
    links: tuple[Link, ...] = ()
    # A heading's rank: 1 to 6 for h1 to h6, more for a bold or inferred one, 0 where unknown.
    level: int = 0
    # Positions among the page's lines of the footnotes that this line's marks point to.
    footnotes: tuple[int, ...] = ()
    # In a nested list, the positions of the lines of the items that this one stands under.
    parents: tuple[int, ...] = ()
    # Headings of this rank and deeper end before this line, as after a folded box; 0 for none.
    closes: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """One language version of a guide page. Folders and notices have no lines."""

    path: str
    region: str
    language: str
    title: str
    url: str
    lines: tuple[Line, ...]
    updated: date | None = None
    # The editors' search words and the folders above the page: searched, never quoted.
    keywords: str = ""
    parent_titles: tuple[str, ...] = ()
    # Paths of this page's other versions, by language.
    translations: Mapping[str, str] = field(default_factory=dict)
    # A hash of the content.
    version: str = ""
    # The last day on which an event or a reviewed answer may be quoted.
    expires: date | None = None
    # An answer that counselors approved: `keywords` is its question, and it is only quoted whole.
    is_reviewed: bool = False


@dataclass(frozen=True, slots=True)
class Guide:
    """All pages of one region, in all its languages, by path."""

    region: str
    pages: Mapping[str, Page]
    # The region as people write it, where the guide's source tells.
    name: str | None = None


class Mode(StrEnum):
    """How sure the reader must be before it quotes."""

    CAUTIOUS = "cautious"
    BALANCED = "balanced"


class Outcome(StrEnum):
    ANSWER = "answer"
    NO_ANSWER = "no_answer"
    SMALLTALK = "smalltalk"
    HUMAN = "human"
    EMERGENCY = "emergency"


class Reason(StrEnum):
    """Why there is no answer. An outage must never look like caution."""

    NOT_FOUND = "not_found"
    UNCLEAR = "unclear"
    STAGE_FAILED = "stage_failed"


class Priority(StrEnum):
    """How soon a case needs a person, lowest first."""

    NORMAL = "normal"
    HIGH = "high"
    URGENT = "urgent"


class About(StrEnum):
    """What a question about the chat itself asks."""

    ROBOT = "robot"
    COST = "cost"
    PRIVACY = "privacy"
    WAIT = "wait"
    LANGUAGES = "languages"
    DELETION = "deletion"
    WRITING = "writing"


class Danger(StrEnum):
    VIOLENCE = "violence"
    SUICIDE = "suicide"
    MEDICAL = "medical"
    FIRE = "fire"


class HandoffPolicy(StrEnum):
    """What a region does with a question that the guide does not answer."""

    AUTOMATIC = "automatic"
    OFFERED = "offered"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class OpeningSpan:
    """In German time; weekday 0 is Monday. One that closes before it opens ends the next day."""

    weekday: int
    opens: time
    closes: time


@dataclass(frozen=True, slots=True, kw_only=True)
class RegionRules:
    handoff: HandoffPolicy = HandoffPolicy.AUTOMATIC
    # The region's own numbers by service ("police", "doctor", ...), replacing the national ones.
    emergency_numbers: Mapping[str, str] = field(default_factory=dict)
    # With no counselor who can sign in, a case still opens, but no person is promised.
    staffed: bool = True
    opening_hours: tuple[OpeningSpan, ...] = ()
    # Both as of the time of asking, and None where the hours or a holiday are not known.
    open_now: bool | None = None
    next_opening: datetime | None = None
    privacy_url: str | None = None
    # None where another system keeps the conversation.
    retention_days: int | None = None
    # Whether a service outside the operator's network receives what people write.
    sent_outside: bool = False
    # Whether the asker can send photos and PDFs.
    attachments: bool = False

    @property
    def promised(self) -> HandoffPolicy:
        return self.handoff if self.staffed else HandoffPolicy.OFF


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """One of several things that the asker may have meant. A tap quotes it."""

    # In the asker's language, where the catalogue or the guide has it.
    label: str
    # The German page that it leads to.
    path: str
    url: str
    need: str | None = None
    section: str | None = None


class Offer(StrEnum):
    """What a reply leaves the asker to say yes or no to."""

    CHOICES = "choices"
    PERSON = "person"


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """What a conversation has established. A reply keeps it for reading the next message."""

    # In the asker's words: what set the topic, then what has been added to it.
    topic: tuple[str, ...] = ()
    # Self-descriptions that lead up to the next question.
    situation: tuple[str, ...] = ()
    # The topic's need, or those of the choices offered.
    needs: tuple[str, ...] = ()
    # The residence status that the asker stated last.
    status: str | None = None
    # In years, if the asker has said that they are a minor.
    age: int | None = None
    # What the last message was searched as; nothing after thanks or a complaint.
    searched: tuple[str, ...] = ()
    # Whether the topic has been treated as an emergency or as high stakes.
    is_grave: bool = False
    offer: Offer | None = None


class Legibility(StrEnum):
    READ = "read"
    BLURRED = "blurred"
    # An empty page, or a photo of something else.
    NO_TEXT = "no_text"
    # Text recognition is not installed, or it failed.
    UNREAD = "unread"


@dataclass(frozen=True, slots=True, kw_only=True)
class Enclosure:
    """What the reply to a message depends on of the letter that came with it."""

    pages: tuple[Legibility, ...]
    # The letter's subject, its sender (each empty where none was found) and its first sentences.
    topic: tuple[str, ...] = ()
    is_high_stakes: bool = False
    # Whether any word of it may be misread.
    is_unsure: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    text: str
    region: str
    # None when the asker chose no interface language.
    ui_language: str | None = None
    # The languages of the reply and of the text, where they were detected as the message came in.
    language: str | None = None
    written_in: str | None = None
    context: Context = field(default_factory=Context)
    # The asker's earlier messages that `context` does not know of yet, oldest first.
    history: tuple[str, ...] = ()
    rules: RegionRules = field(default_factory=RegionRules)
    # Set when the message is a tap on a choice of an earlier reply.
    choice: Choice | None = None
    # With one, the text may be empty.
    enclosure: Enclosure | None = None

    def __post_init__(self) -> None:
        # As the chat would have stored them, so that a batch and the CMS are answered alike.
        earlier = filter(None, (cleaned(text)[:MAX_MESSAGE_CHARACTERS] for text in self.history))
        object.__setattr__(self, "history", tuple(earlier))


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    text: str
    original: str
    path: str
    title: str
    url: str
    kind: LineKind
    block: int
    # The position among the page's lines.
    line: int
    original_language: str
    machine_translated: bool = False
    updated: date | None = None
    page_version: str = ""
    # The heading that the line stands under, as shown to the asker.
    heading: str | None = None
    # The same as it stands on the page, where `heading` is a machine translation.
    original_heading: str | None = None
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class PageLink:
    path: str
    title: str
    url: str
    language: str

    @classmethod
    def to(cls, page: Page) -> "PageLink":
        return cls(path=page.path, title=page.title, url=page.url, language=page.language)


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """The lines around a page's quotes, as they stand on the page."""

    path: str
    first_line: int
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class EmergencyNumber:
    service: str
    number: str
    # In the reader's language.
    label: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """What the bot makes of one message."""

    outcome: Outcome
    language: str
    reason: Reason | None = None
    handoff: bool = False
    message: str | None = None
    quotes: tuple[Quote, ...] = ()
    passages: tuple[Passage, ...] = ()
    # German paths in the retriever's order.
    candidates: tuple[str, ...] = ()
    # Offered when there is no answer, in the asker's language where the guide has it.
    related: tuple[PageLink, ...] = ()
    danger: Danger | None = None
    numbers: tuple[EmergencyNumber, ...] = ()
    reader_version: str | None = None
    # The catalogue's id of what was asked.
    need: str | None = None
    # Whether an editor's decision on that need made the reply.
    is_decided: bool = False
    choices: tuple[Choice, ...] = ()
    # That of the case, if the region lets one open.
    priority: Priority = Priority.NORMAL
    about: About | None = None
    # None where no model has read the message.
    context: Context | None = None

    def __post_init__(self) -> None:
        # Also for the emergencies that were stored before replies had a priority.
        if self.outcome is Outcome.EMERGENCY:
            object.__setattr__(self, "priority", Priority.URGENT)


def cleaned(text: str) -> str:
    """Without surrounding space, and with no control character but tab and line feed."""
    return without_controls(text).strip()


def without_controls(text: str) -> str:
    return _CONTROL_CHARACTER.sub("", _LINE_BREAK.sub("\n", text))


def checked_message(text: str, most_characters: int = MAX_MESSAGE_CHARACTERS) -> str:
    """Return the message cleaned, or refuse it with the reason."""
    text = cleaned(text)
    if len(text) > most_characters:
        raise TooLongError(
            f"The message has {len(text):,} characters; shorten it to at most {most_characters:,}."
        )
    # Undecodable bytes arrive as lone surrogates.
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError("The message is not valid UTF-8 text; send it as UTF-8.")
    if not text:
        raise InputError("The message is empty; write a question.")
    return text
