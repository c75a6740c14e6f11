"""What the API sends. Fields may be added, but none is ever renamed or removed."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal, Self

from fastapi import Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import Connection

from omos.chat.devices import count_devices, has_return_code
from omos.chat.mail_requests import MailRequest, mail_request_of
from omos.counselor_handoff.appointments import Appointment, AppointmentState, appointments_of
from omos.counselor_handoff.cases import open_case_of
from omos.domain import (
    About,
    Choice,
    EmergencyNumber,
    HandoffPolicy,
    Legibility,
    LineKind,
    Link,
    Outcome,
    PageLink,
    Passage,
    Priority,
    Reason,
)
from omos.jobs import job_queue
from omos.language import languages
from omos.regions.region_settings import TIME_ZONE, OpeningHours, get_region_settings, is_staffed
from omos.staff.accounts import get_account
from omos.store.conversations import (
    Author,
    Event,
    Message,
    get_conversation,
    latest_emergency_reply,
    read_messages,
)
from omos.store.database import now
from omos.store.readings import MarkKind

MAX_SEQUENCE = 2**31 - 1
CLIENT_ID = r"^[A-Za-z0-9_-]{1,64}$"

LanguageCode = Annotated[
    str,
    StringConstraints(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}$"),
    AfterValidator(languages.slug),
]
LastMessages = Annotated[
    int | None, Query(ge=1, le=MAX_SEQUENCE, description="Send only so many messages, the latest.")
]


class _Shape(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class QuoteView(_Shape):
    text: str = Field(description="As shown to the asker.")
    original: str = Field(description="As it stands on the page.")
    original_language: str
    machine_translated: bool
    path: str
    title: str
    url: str
    updated: date | None
    kind: LineKind
    block: int = Field(description="Lines of one paragraph or list item share a block.")
    line: int = Field(description="The position among the page's lines.")
    heading: str | None = Field(description="Show it above the line: it may say whom that is for.")
    original_heading: str | None = Field(description="The page's own, if `heading` is translated.")
    links: tuple[Link, ...] = Field(description="Each `text` stands in `original`.")


class AttachmentView(_Shape):
    id: int
    name: str | None
    media_type: str = Field(description="A photo is kept as a JPEG, without its metadata.")
    size_bytes: int
    pages: int


class _WordingView(_Shape):
    text: str = Field(description="Read by machine. `[?]` follows each word that is unsure.")
    translation: str | None = Field(description="By machine, into `translated_into`.")


class MarkView(_WordingView):
    kinds: tuple[MarkKind, ...]
    page: int = Field(description="The position in `pages`.")


class LetterPageView(_WordingView):
    legibility: Legibility
    is_recognised: bool = Field(description="False for a PDF's own text.")


class LetterView(_Shape):
    language: str
    translated_into: str | None
    marks: tuple[MarkView, ...] = Field(description="What is quoted from the letter.")
    pages: tuple[LetterPageView, ...] = Field(description="Of all the files, in order.")


class ReplyView(_Shape):
    outcome: Outcome
    reason: Reason | None
    handoff: bool = Field(description="Whether the message was passed to the counselors.")
    priority: Priority = Field(description="That of the case, if one was opened.")
    about: About | None = Field(description="For a question about the chat itself, its subject.")
    message: str | None = Field(description="The bot's own words, if any.")
    quotes: tuple[QuoteView, ...]
    passages: tuple[Passage, ...] = Field(description="The lines around the quotes.")
    related: tuple[PageLink, ...] = Field(description="Pages that may help; they are no answer.")
    numbers: tuple[EmergencyNumber, ...]
    need: str | None = Field(description="The id of what was asked, if it was recognised.")
    choices: tuple[Choice, ...] = Field(description="To pick one, send its `label` as a message.")
    letter: LetterView | None = Field(None, description="What was read in the question's files.")


class AppointmentView(_Shape):
    state: AppointmentState
    starts_at: datetime
    ends_at: datetime
    time_zone: str = Field(default=TIME_ZONE, description="Show the times in this zone.")
    place: str = Field(description="Never translated, so that it can be found.")
    bring: str = Field(description="What to bring; may be empty.")
    bring_original: str | None = Field(description="The German, if `bring` is machine-translated.")


class MessageView(_Shape):
    sequence: int
    author: Author
    created_at: datetime
    text: str = Field(description="Plain text, never HTML. Empty for an event, or files alone.")
    language: str | None
    client_id: str | None
    original: str | None = Field(None, description="The German behind a translated reply.")
    counselor_name: str | None
    event: Event | None
    reply: ReplyView | None
    answers: int | None = Field(description="The sequence number of the bot's question.")
    helpful: bool | None
    attachments: tuple[AttachmentView, ...]
    appointment: AppointmentView | None = Field(None, description="`text` says the same in words.")

    @classmethod
    def of(cls, message: Message, appointment: Appointment | None = None) -> Self:
        view = cls.model_validate(message)
        view.appointment = AppointmentView.model_validate(appointment) if appointment else None
        if message.author is Author.COUNSELOR and message.german != message.text:
            view.original = message.german
        if view.reply and message.letter:
            view.reply.letter = LetterView.model_validate(message.letter)
        return view


class HandoffView(_Shape):
    state: Literal["none", "waiting", "claimed"]
    policy: HandoffPolicy
    staffed: bool = Field(description="While false, promise no person; a case still opens.")
    waiting_since: datetime | None
    counselor_name: str | None
    opening_hours: tuple[OpeningHours, ...]
    open_now: bool | None = Field(
        description="Null where the region states no hours, or it may be a holiday."
    )


class ConversationView(_Shape):
    region: str
    language: str | None
    last_sequence: int = Field(description="Send it as `after` to read on.")
    answering: bool = Field(description="Whether the bot is working on a message.")
    handoff: HandoffView
    devices: int
    has_return_code: bool
    mail: MailRequest | None = Field(description="Where a counselor's reply is announced.")
    messages: list[MessageView]
    alarm: MessageView | None = Field(
        description="The latest reply to an emergency, if `last` has left it out."
    )


class Admission(_Shape):
    token: str = Field(description="Shown once. Send it as `Authorization: Bearer TOKEN`.")
    conversation: ConversationView


@dataclass(frozen=True, slots=True, kw_only=True)
class Stretch:
    """Which of a conversation's messages to send. Their sequence numbers have no gaps."""

    after: int = 0
    before: int | None = None
    last: int | None = None


_EVERYTHING = Stretch()


def handoff_view(db: Connection, conversation_id: int, region: str) -> HandoffView:
    settings = get_region_settings(db, region)
    case = open_case_of(db, conversation_id)
    return HandoffView.model_validate(
        {
            "state": case.state.value if case else "none",
            "policy": settings.handoff,
            "staffed": is_staffed(db, region),
            "waiting_since": case and case.waiting_since,
            "counselor_name": case and case.claimed_by and get_account(db, case.claimed_by).name,
            "opening_hours": settings.opening_hours,
            "open_now": settings.is_open(now(db)),
        }
    )


def conversation_view(
    db: Connection, conversation_id: int, stretch: Stretch = _EVERYTHING
) -> ConversationView:
    # In this order, a client is never told that the bot is done without being given its reply.
    is_working = job_queue.is_answering(db, conversation_id)
    conversation = get_conversation(db, conversation_id)
    end = min(conversation.last_sequence, (stretch.before or MAX_SEQUENCE) - 1)
    after = max(stretch.after, end - (stretch.last or end))
    messages = read_messages(db, conversation_id, after=after, before=stretch.before)
    alarm = latest_emergency_reply(db, conversation_id) if after > stretch.after else None
    handoff = handoff_view(db, conversation_id, conversation.region)
    may_propose = any(message.author is Author.COUNSELOR for message in messages)
    proposed = appointments_of(db, conversation_id) if may_propose else {}
    return ConversationView(
        region=conversation.region,
        language=conversation.language,
        last_sequence=messages[-1].sequence if messages else conversation.last_sequence,
        answering=is_working and handoff.state != "claimed",
        handoff=handoff,
        devices=count_devices(db, conversation_id),
        has_return_code=has_return_code(db, conversation_id),
        mail=mail_request_of(db, conversation_id),
        messages=[MessageView.of(message, proposed.get(message.sequence)) for message in messages],
        alarm=MessageView.of(alarm) if alarm and alarm.sequence <= after else None,
    )
