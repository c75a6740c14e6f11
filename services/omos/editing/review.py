"""Automatic answers that were rated down or flagged. Editors get the quotes, never a question."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import Connection, Select, func, or_, select

from omos.counselor_handoff import desk
from omos.domain import InputError, Outcome, Quote, Reply
from omos.regions.region_settings import local_day
from omos.reviewed_answers.personal_details import DetailKind
from omos.reviewed_answers.wording import PersonalDetailsError, Wording, check_details
from omos.staff.accounts import Account
from omos.staff.audit import record_action
from omos.store.conversations import Author, Message, read_messages
from omos.store.database import NotFoundError, now
from omos.store.tables.conversations import conversations, messages
from omos.store.tables.decisions import answer_reviews as reviews
from omos.store.upserts import upsert

NOTE_CHARACTERS = 300
# The list shows the latest; older ones follow as these are settled.
MOST_ANSWERS = 500

_REPLY = TypeAdapter(Reply)


class Objection(StrEnum):
    BESIDE_THE_QUESTION = "beside_the_question"
    OTHER_GROUP = "other_group"
    OUTDATED = "outdated"
    INCOMPLETE = "incomplete"


@dataclass(slots=True, kw_only=True)
class Complaint:
    """All that was said against the same quotes for the same need."""

    need: str | None
    quotes: tuple[Quote, ...]
    is_decided: bool
    latest: date
    message_ids: list[int] = field(default_factory=list)
    rated_down: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def automatic_answer(history: Collection[Message], sequence: int) -> Message:
    for message in history:
        if message.sequence == sequence and message.reply and message.reply.quotes:
            return message
    raise NotFoundError("There is no such automatic answer.")


def flag(
    db: Connection, case_id: int, counselor: Account, sequence: int, fault: Objection, note: str
) -> None:
    case = desk.lock_case(db, case_id, counselor)
    history = read_messages(db, case.conversation_id)
    answer, note = automatic_answer(history, sequence), " ".join(note.split())
    _check_note(note, history)
    values = {"fault": fault, "note": note or None, "settled_at": None}
    statement = upsert(db, reviews).values(message_id=answer.id, **values)
    db.execute(statement.on_conflict_do_update(index_elements=["message_id"], set_=values))
    record_action(db, counselor.id, "flagged", case_id=case.id, region=case.region)


def complaints(db: Connection, region: str) -> list[Complaint]:
    """Counselors' flags first, then what was rated down most."""
    columns = (messages.c.reply, messages.c.helpful, messages.c.created_at)
    latest = _open(region).order_by(messages.c.id.desc()).limit(MOST_ANSWERS)
    found: dict[object, Complaint] = {}
    for row in db.execute(latest.add_columns(*columns, reviews.c.fault, reviews.c.note)):
        reply = _REPLY.validate_python(row.reply)
        new = Complaint(
            need=reply.need,
            quotes=reply.quotes,
            is_decided=reply.is_decided,
            latest=local_day(row.created_at),
        )
        own = found.setdefault((reply.need, *((q.path, q.original) for q in reply.quotes)), new)
        own.message_ids.append(row.id)
        own.rated_down += row.helpful is False
        own.faults.update(filter(None, [row.fault]))
        own.notes += filter(None, [row.note])
    return sorted(found.values(), key=lambda each: (-each.faults.total(), -each.rated_down))


def count_open(db: Connection, region: str) -> int:
    return db.execute(select(func.count()).select_from(_open(region).subquery())).scalar_one()


def settle(db: Connection, region: str, editor: Account, message_ids: Collection[int]) -> None:
    """Only those that the editor has seen, so a later complaint stays on the list."""
    values = {"settled_at": now(db)}
    for message_id in db.scalars(_open(region).where(messages.c.id.in_(message_ids))).all():
        statement = upsert(db, reviews).values(message_id=message_id, **values)
        db.execute(statement.on_conflict_do_update(index_elements=["message_id"], set_=values))
    record_action(db, editor.id, "review_settled", region=region)


def _open(region: str) -> Select[tuple[int]]:
    return (
        select(messages.c.id)
        .join(conversations, conversations.c.id == messages.c.conversation_id)
        .outerjoin(reviews, reviews.c.message_id == messages.c.id)
        .where(conversations.c.region == region, reviews.c.settled_at.is_(None))
        .where(or_(messages.c.helpful.is_(False), reviews.c.fault.is_not(None)))
        .where(messages.c.reply["outcome"].as_string() == Outcome.ANSWER.value)
    )


def _check_note(note: str, history: Collection[Message]) -> None:
    """An office's new number may stand in it, but no name and nothing of the newcomer's."""
    if len(note) > NOTE_CHARACTERS:
        raise InputError("Shorten the note to 300 characters.")
    said = "\n".join(m.all_words for m in history if m.author is Author.NEWCOMER)
    wording = Wording(question="", answer=note, source="")
    public = [detail.text for detail in wording.details if detail.kind is not DetailKind.NAME]
    try:
        check_details(wording, public, said)
    except PersonalDetailsError as error:
        raise InputError("Take names and personal details out of the note.") from error
