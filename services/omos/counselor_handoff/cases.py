"""Cases as the chat sees them. Whoever changes one holds its conversation's lock.

A conversation has at most one open case. While it waits, the bot goes on answering. A resolved case
reopens with the next outcome that is no small talk, and one that was handed back or withdrawn does
not. A declined appointment reopens any.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import Connection, Executable, bindparam, func, insert, select, update

from omos.counselor_handoff.german_requests import request_german
from omos.counselor_handoff.openings import language_read, latest_need
from omos.domain import Priority
from omos.monitoring.chat_metrics import HANDOFFS
from omos.regions.notifications import notify_staff
from omos.regions.region_settings import local_day
from omos.store.conversations import (
    Author,
    Conversation,
    Event,
    UnsavedMessage,
    append_message,
)
from omos.store.database import after_commit, announce_change, now
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.store.signals import QUEUE_TOPIC, conversation_topic
from omos.store.tables.cases import cases


class CaseState(StrEnum):
    WAITING = "waiting"
    CLAIMED = "claimed"
    CLOSED = "closed"


class CaseReason(StrEnum):
    EMERGENCY = "emergency"
    HIGH_STAKES = "high_stakes"
    ASKED_FOR_PERSON = "asked_for_person"
    # The editors send this need to a person.
    RESERVED = "reserved"
    NOT_FOUND = "not_found"
    UNCLEAR = "unclear"
    STAGE_FAILED = "stage_failed"
    NOT_HELPFUL = "not_helpful"
    NEW_MESSAGE = "new_message"
    APPOINTMENT = "appointment"
    FOLLOW_UP = "follow_up"


class Ending(StrEnum):
    """How a case was closed. Only a resolved one reopens when the newcomer writes again."""

    RESOLVED = "resolved"
    HANDED_BACK = "handed_back"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """The table explains the fields."""

    id: int
    conversation_id: int
    region: str
    language: str
    state: CaseState
    reason: CaseReason
    urgent: bool
    high_stakes: bool
    alarmed: bool
    opened_at: datetime
    waiting_since: datetime | None
    claimed_by: int | None
    touched_at: datetime | None
    first_reply_at: datetime | None
    closed_at: datetime | None
    ending: Ending | None
    need: str | None
    follow_up_on: date | None

    @property
    def priority(self) -> Priority:
        return _priority(self.urgent, self.high_stakes)

    def is_due(self, moment: datetime) -> bool:
        return self.follow_up_on is not None and self.follow_up_on <= local_day(moment)


@dataclass(frozen=True, slots=True, kw_only=True)
class WaitingCases:
    region: str
    priority: Priority
    count: int
    oldest_since: datetime


_CASE = TypeAdapter(Case)
_LATEST = (
    select(cases)
    .where(cases.c.conversation_id == bindparam("conversation"))
    .order_by(cases.c.id.desc())
    .limit(1)
)
# Emergencies pass every other limit, and one chat must not bury the team's mailbox.
_FURTHER_ALARMS = RateLimit("further alarms", 2, timedelta(minutes=10), counts_tokens=True)
_ENDING_EVENTS = {
    Ending.RESOLVED: Event.CLOSED,
    Ending.HANDED_BACK: Event.HANDED_BACK,
    Ending.WITHDRAWN: Event.WITHDRAWN,
}


def fetch_cases(db: Connection, statement: Executable) -> list[Case]:
    """Run a statement that returns whole rows of the cases table."""
    return [_CASE.validate_python(dict(row)) for row in db.execute(statement).mappings()]


def latest_case(db: Connection, conversation_id: int) -> Case | None:
    """The open case if there is one, since only the latest can be open."""
    row = db.execute(_LATEST, {"conversation": conversation_id}).mappings().first()
    return _CASE.validate_python(dict(row)) if row else None


def open_case_of(db: Connection, conversation_id: int) -> Case | None:
    case = latest_case(db, conversation_id)
    return case if case and case.state is not CaseState.CLOSED else None


def note_outcome(db: Connection, conversation_id: int, need: str | None) -> None:
    """A message has left the stages, perhaps before the one that translates it."""
    if case := open_case_of(db, conversation_id):
        # Whoever begins by asking for a person says only afterwards what it is about.
        if need and not case.need and case.reason is CaseReason.ASKED_FOR_PERSON:
            change_case(db, case, need=need)
        request_german(db, conversation_id)
        announce_change(db, QUEUE_TOPIC)


def is_claimed(db: Connection, conversation_id: int) -> bool:
    case = latest_case(db, conversation_id)
    return case is not None and case.state is CaseState.CLAIMED


def hand_off(
    db: Connection,
    conversation: Conversation,
    reason: CaseReason,
    language: str,
    need: str | None = None,
) -> Case:
    """See that a case is open. An open one keeps its place, unless the reason advances it."""
    case = open_case_of(db, conversation.id)
    if case is None:
        if reason is CaseReason.ASKED_FOR_PERSON:
            need = need or latest_need(db, conversation)
        (case,) = fetch_cases(
            db,
            insert(cases)
            .values(conversation_id=conversation.id, region=conversation.region)
            .values(language=language_read(db, conversation, language), need=need)
            .values(state=CaseState.WAITING, **_columns_for(reason))
            .values(opened_at=now(db), waiting_since=now(db))
            .returning(cases),
        )
        _needs_attention(db, case)
        return case
    case = change_case(
        db, case, waiting_since=case.waiting_since or now(db), need=case.need or need
    )
    if _advances(reason, case):
        case = change_case(db, case, **_columns_for(reason), need=need or case.need)
        _needs_attention(db, case)
    elif reason is CaseReason.EMERGENCY:
        case = change_case(db, case, alarmed=True)
        with suppress(RateLimitedError):
            # The count begins anew whenever a counselor has dealt with the case.
            _FURTHER_ALARMS.spend(db, f"{case.id} {case.touched_at}")
            call_staff(db, case)
    return case


def start_waiting(db: Connection, conversation_id: int) -> None:
    """The newcomer has the last word, so the clock of an open case runs."""
    if case := open_case_of(db, conversation_id):
        change_case(db, case, waiting_since=case.waiting_since or now(db))


def reopen_resolved(
    db: Connection, conversation_id: int, reason: CaseReason, need: str | None
) -> Case | None:
    """Bring the latest case back to the queue, if it was resolved."""
    case = latest_case(db, conversation_id)
    if case is None or case.ending is not Ending.RESOLVED:
        return None
    return bring_back(db, change_case(db, case, need=need or case.need), reason)


def bring_back(db: Connection, case: Case, reason: CaseReason) -> Case:
    """Put a conversation's latest case, which is closed, into the queue again."""
    case = change_case(
        db,
        case,
        **_columns_for(reason),
        state=CaseState.WAITING,
        waiting_since=now(db),
        claimed_by=None,
        closed_at=None,
        ending=None,
    )
    tell_newcomer(db, case, Event.REOPENED)
    _needs_attention(db, case)
    return case


def end_case(db: Connection, case: Case, ending: Ending) -> Case:
    tell_newcomer(db, case, _ENDING_EVENTS[ending])
    if ending is Ending.WITHDRAWN or case.is_due(now(db)):
        change_case(db, case, follow_up_on=None)
    return change_case(
        db, case, state=CaseState.CLOSED, closed_at=now(db), ending=ending, waiting_since=None
    )


def change_case(db: Connection, case: Case, **values: object) -> Case:
    statement = update(cases).where(cases.c.id == case.id).values(**values).returning(cases)
    announce_change(db, QUEUE_TOPIC)
    announce_change(db, conversation_topic(case.conversation_id))
    return fetch_cases(db, statement)[0]


def tell_newcomer(db: Connection, case: Case, event: Event, account_id: int | None = None) -> None:
    unsaved = UnsavedMessage(author=Author.SYSTEM, event=event, account_id=account_id)
    append_message(db, case.conversation_id, unsaved)


def waiting_cases(db: Connection) -> list[WaitingCases]:
    group = cases.c.region, cases.c.urgent, cases.c.high_stakes
    rows = db.execute(
        select(*group, func.count(), func.min(cases.c.waiting_since))
        .where(cases.c.state == CaseState.WAITING)
        .group_by(*group)
    )
    return [
        WaitingCases(
            region=region, priority=_priority(urgent, high), count=count, oldest_since=oldest
        )
        for region, urgent, high, count, oldest in rows
    ]


def call_staff(db: Connection, case: Case) -> None:
    notify_staff(db, case.id, case.conversation_id, case.region, case.priority, case.claimed_by)


def _columns_for(reason: CaseReason) -> dict[str, object]:
    urgent, high_stakes = reason is CaseReason.EMERGENCY, reason is CaseReason.HIGH_STAKES
    return {"reason": reason, "urgent": urgent, "high_stakes": high_stakes, "alarmed": urgent}


def _priority(urgent: bool, high_stakes: bool) -> Priority:
    return Priority.URGENT if urgent else Priority.HIGH if high_stakes else Priority.NORMAL


def _advances(reason: CaseReason, case: Case) -> bool:
    if reason is CaseReason.EMERGENCY:
        return case.priority is not Priority.URGENT
    return reason is CaseReason.HIGH_STAKES and case.priority is Priority.NORMAL


def _needs_attention(db: Connection, case: Case) -> None:
    """The case has just been opened, reopened or advanced."""
    announce_change(db, QUEUE_TOPIC)
    announce_change(db, conversation_topic(case.conversation_id))
    after_commit(db, HANDOFFS.labels(case.reason, case.region).inc)
    request_german(db, case.conversation_id)
    call_staff(db, case)
