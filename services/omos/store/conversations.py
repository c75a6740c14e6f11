"""Conversations and their append-only messages."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import Connection, Executable, bindparam, exists, func, insert, select, update

from omos.domain import Outcome, Reply
from omos.store.attachments import Attachment, attach, files_sent_with
from omos.store.database import NotFoundError, announce_change, now
from omos.store.readings import LetterReading
from omos.store.signals import conversation_topic
from omos.store.tables.accounts import accounts
from omos.store.tables.attachments import attachments
from omos.store.tables.conversations import conversations, messages, outcomes


class Author(StrEnum):
    NEWCOMER = "newcomer"
    BOT = "bot"
    COUNSELOR = "counselor"
    SYSTEM = "system"


class Event(StrEnum):
    """A change in who speaks. It has no text: each client words it in its own language."""

    COUNSELOR_JOINED = "counselor_joined"
    RETURNED_TO_QUEUE = "returned_to_queue"
    CLOSED = "closed"
    REOPENED = "reopened"
    HANDED_BACK = "handed_back"
    WITHDRAWN = "withdrawn"
    APPOINTMENT_ACCEPTED = "appointment_accepted"
    APPOINTMENT_DECLINED = "appointment_declined"
    APPOINTMENT_CANCELLED = "appointment_cancelled"


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversation:
    id: int
    region: str
    language: str | None
    last_sequence: int
    created_at: datetime
    last_message_at: datetime
    may_be_held: bool
    is_in_app: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class UnsavedMessage:
    """A message before it is stored. The table explains the fields."""

    author: Author
    text: str = ""
    language: str | None = None
    german: str | None = None
    client_id: str | None = None
    reply: Reply | None = None
    event: Event | None = None
    account_id: int | None = None
    attachments: tuple[Attachment, ...] = ()
    letter: LetterReading | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Message(UnsavedMessage):
    id: int
    conversation_id: int
    sequence: int
    created_at: datetime
    helpful: bool | None = None
    counselor_name: str | None = None
    # The sequence number of the newcomer's message that the bot replies to.
    answers: int | None = None

    @property
    def all_words(self) -> str:
        """Wherever a personal detail may stand."""
        pages = self.letter.pages if self.letter else ()
        read = (text for page in pages for text in (page.text, page.german))
        return "\n".join(filter(None, (self.text, self.german, *read)))


_REPLY = TypeAdapter(Reply)
_READING = TypeAdapter(LetterReading)
_MESSAGE = TypeAdapter(Message)

# Built once, since building a statement takes longer than running it.
_IS_IT = conversations.c.id == bindparam("conversation")
_GET = select(conversations).where(_IS_IT)
CONVERSATION_LOCK = select(conversations.c.id).where(_IS_IT).with_for_update()
_NEXT_SEQUENCE = (
    update(conversations)
    .where(_IS_IT)
    .values(last_sequence=conversations.c.last_sequence + 1)
    .returning(conversations.c.last_sequence)
)
_APPEND = insert(messages).returning(messages.c.id)

_questions = messages.alias("questions")
_ALL_MESSAGES = (
    select(messages, accounts.c.name.label("counselor_name"))
    .add_columns(_questions.c.sequence.label("answers"))
    .add_columns(exists().where(attachments.c.message_id == messages.c.id).label("has_files"))
    .outerjoin(accounts, accounts.c.id == messages.c.account_id)
    .outerjoin(outcomes, outcomes.c.reply_id == messages.c.id)
    .outerjoin(_questions, _questions.c.id == outcomes.c.message_id)
)
_BY_ID = _ALL_MESSAGES.where(messages.c.id == bindparam("id"))
_ITS_MESSAGES = _ALL_MESSAGES.where(messages.c.conversation_id == bindparam("conversation"))
_BY_CLIENT_ID = _ITS_MESSAGES.where(messages.c.client_id == bindparam("client_id"))
_AFTER = _ITS_MESSAGES.where(messages.c.sequence > bindparam("after")).order_by(messages.c.sequence)
_LATEST_RESPONSES = (
    _ITS_MESSAGES.where(messages.c.sequence < bindparam("before"))
    .where((messages.c.author == Author.BOT) | (messages.c.author == Author.COUNSELOR))
    .order_by(messages.c.sequence.desc())
    .limit(bindparam("count"))
)


def create_conversation(db: Connection, region: str, language: str | None) -> Conversation:
    moment = now(db)
    row = db.execute(
        insert(conversations)
        .values(region=region, language=language, last_sequence=0)
        .values(created_at=moment, last_message_at=moment, may_be_held=True)
        .returning(conversations)
    ).one()
    return Conversation(**row._mapping)


def get_conversation(db: Connection, conversation_id: int) -> Conversation:
    row = db.execute(_GET, {"conversation": conversation_id}).first()
    if row is None:
        raise NotFoundError("This conversation has been deleted; start a new one.")
    return Conversation(**row._mapping)


def lock_conversation(db: Connection, conversation_id: int) -> None:
    """Take the conversation's turn, before changing any of its messages, jobs or cases.

    One lock taken first keeps bot and counselor from deciding on stale facts, and from deadlock.
    """
    # SQLite's one writer holds every lock already.
    if db.dialect.name != "sqlite":
        db.execute(CONVERSATION_LOCK, {"conversation": conversation_id})


def set_language(db: Connection, conversation_id: int, language: str) -> None:
    db.execute(
        update(conversations).where(conversations.c.id == conversation_id).values(language=language)
    )


def note_app(db: Connection, conversation_id: int) -> None:
    db.execute(
        update(conversations).where(_IS_IT).values(is_in_app=True),
        {"conversation": conversation_id},
    )


def append_message(db: Connection, conversation_id: int, unsaved: UnsavedMessage) -> Message:
    """Store the message under the next sequence number, and wake the conversation's readers."""
    moment = now(db)
    advance: dict[str, object] = {"conversation": conversation_id}
    # Events do not postpone a conversation's expiry.
    if unsaved.author is not Author.SYSTEM:
        advance["last_message_at"] = moment
    values: dict[str, object] = {
        field.name: getattr(unsaved, field.name) for field in fields(unsaved)
    } | {
        "reply": unsaved.reply and _REPLY.dump_python(unsaved.reply, mode="json"),
        "letter": unsaved.letter and _READING.dump_python(unsaved.letter, mode="json"),
        "conversation_id": conversation_id,
        "sequence": db.execute(_NEXT_SEQUENCE, advance).scalar_one(),
        "created_at": moment,
    }
    del values["attachments"]
    message_id = db.execute(_APPEND, values).scalar_one()
    if unsaved.attachments:
        values["attachments"] = attach(db, message_id, unsaved.attachments)
    announce_change(db, conversation_topic(conversation_id))
    return _MESSAGE.validate_python(values | {"id": message_id})


def keep_german(db: Connection, message: Message, german: str) -> None:
    db.execute(update(messages).where(messages.c.id == message.id).values(german=german))
    announce_change(db, conversation_topic(message.conversation_id))


def keep_letter(db: Connection, message: Message, letter: LetterReading) -> None:
    stored = _READING.dump_python(letter, mode="json")
    db.execute(update(messages).where(messages.c.id == message.id).values(letter=stored))
    announce_change(db, conversation_topic(message.conversation_id))


def read_messages(
    db: Connection, conversation_id: int, *, after: int = 0, before: int | None = None
) -> list[Message]:
    query = _AFTER.where(messages.c.sequence < before) if before else _AFTER
    return _find(db, query, conversation=conversation_id, after=after)


def latest_emergency_reply(db: Connection, conversation_id: int) -> Message | None:
    latest = select(func.max(messages.c.id)).where(
        messages.c.conversation_id == conversation_id,
        messages.c.reply["outcome"].as_string() == Outcome.EMERGENCY.value,
    )
    message_id = db.scalar(latest)
    return None if message_id is None else get_message(db, message_id)


def latest_responses(
    db: Connection, conversation_id: int, *, before: int, count: int
) -> list[Message]:
    """What bot and counselors wrote before that sequence number, the latest first."""
    return _find(db, _LATEST_RESPONSES, conversation=conversation_id, before=before, count=count)


def get_message(db: Connection, message_id: int) -> Message:
    for message in _find(db, _BY_ID, id=message_id):
        return message
    raise NotFoundError("This message has been deleted with its conversation.")


def already_sent(db: Connection, conversation_id: int, client_id: str | None) -> Message | None:
    """The message stored under the sender's id, if there is one."""
    if client_id is None:
        return None
    found = _find(db, _BY_CLIENT_ID, conversation=conversation_id, client_id=client_id)
    return found[0] if found else None


def _find(db: Connection, query: Executable, **values: object) -> list[Message]:
    rows = db.execute(query, values).mappings().all()
    found = {row["id"]: _MESSAGE.validate_python(dict(row)) for row in rows}
    if with_files := [row["id"] for row in rows if row["has_files"]]:
        files = files_sent_with(db, with_files)
        for message_id in with_files:
            own = tuple(each for each in files if each.message_id == message_id)
            found[message_id] = replace(found[message_id], attachments=own)
    return list(found.values())
