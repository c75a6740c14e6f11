"""The lists of cases. Each reads along an index and stops, however many cases are stored."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, true

from omos.counselor_handoff.cases import Case, CaseState, fetch_cases
from omos.domain import Priority
from omos.staff.accounts import Account
from omos.store.conversations import Author
from omos.store.tables.attachments import attachments
from omos.store.tables.cases import cases
from omos.store.tables.conversations import messages

PAGE_SIZE = 25
# Counting further would cost time and tell a counselor nothing more.
MOST_COUNTED = 1_000
_EXCERPT_CHARACTERS = 200


class View(StrEnum):
    WAITING = "waiting"
    MINE = "mine"
    COLLEAGUES = "colleagues"
    CLOSED = "closed"


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueFilter:
    view: View = View.WAITING
    region: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueEntry:
    case: Case
    # The start of the newcomer's latest message, in German where that exists.
    excerpt: str
    # Whether the newcomer has sent any file.
    has_letter: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class QueuePage:
    entries: tuple[QueueEntry, ...]
    has_more: bool


def list_cases(
    db: Connection, account: Account, selection: QueueFilter, page: int = 1
) -> QueuePage:
    """By priority and then the longest waiting; closed ones from the latest back."""
    query = _selected(account, selection).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)
    found = _in_order(db, query)
    return QueuePage(
        entries=tuple(entry_of(db, case) for case in found[:PAGE_SIZE]),
        has_more=len(found) > PAGE_SIZE,
    )


def entry_of(db: Connection, case: Case) -> QueueEntry:
    return QueueEntry(case=case, excerpt=_excerpt(db, case), has_letter=_has_letter(db, case))


def first_waiting(db: Connection, account: Account, count: int) -> list[Case]:
    return _in_order(db, _selected(account, QueueFilter()).limit(count))


def alarmed_cases(db: Connection, account: Account) -> list[int]:
    """The ids of the account's own cases in which an emergency waits for a reply."""
    return list(db.scalars(_selected(account, QueueFilter(view=View.MINE)).where(cases.c.alarmed)))


def pressing_cases(db: Connection, account: Account) -> list[Case]:
    """The first urgent and high cases that wait, in the queue or for the account itself."""
    firsts = (
        _in_order(db, _selected(account, QueueFilter(view=view)).limit(PAGE_SIZE))
        for view in (View.WAITING, View.MINE)
    )
    return [
        case
        for found in firsts
        for case in found
        if case.waiting_since and case.priority is not Priority.NORMAL
    ]


def due_cases(db: Connection, account: Account, today: date) -> list[Case]:
    """The account's own cases whose follow-up day has come."""
    mine = _selected(account, QueueFilter(view=View.MINE))
    return _in_order(db, mine.where(cases.c.follow_up_on <= today))


def follow_ups(db: Connection, account: Account) -> list[Case]:
    """The earliest first."""
    query = select(cases).where(cases.c.follow_up_on.is_not(None), in_regions_of(account))
    return sorted(fetch_cases(db, query), key=attrgetter("follow_up_on", "id"))


def in_regions_of(account: Account) -> ColumnElement[bool]:
    return true() if account.regions is None else cases.c.region.in_(account.regions)


def count_cases(db: Connection, account: Account, selection: QueueFilter) -> int:
    """At most MOST_COUNTED."""
    first = _selected(account, selection).limit(MOST_COUNTED).subquery()
    return db.execute(select(func.count()).select_from(first)).scalar_one()


def languages_in(db: Connection, account: Account, view: View) -> set[str]:
    """Those of the view's first MOST_COUNTED cases."""
    query = _selected(account, QueueFilter(view=view)).with_only_columns(cases.c.language)
    return set(db.scalars(select(query.limit(MOST_COUNTED).subquery()).distinct()))


def _in_order(db: Connection, query: Select[Any]) -> list[Case]:
    ids = db.scalars(query).all()
    by_id = {case.id: case for case in fetch_cases(db, select(cases).where(cases.c.id.in_(ids)))}
    return [by_id[case_id] for case_id in ids if case_id in by_id]


def _selected(account: Account, selection: QueueFilter) -> Select[Any]:
    query = _ids_in(selection.view, account).where(in_regions_of(account))
    if selection.region:
        query = query.where(cases.c.region == selection.region)
    if selection.language:
        query = query.where(cases.c.language == selection.language)
    return query


def _ids_in(view: View, account: Account) -> Select[Any]:
    ids = select(cases.c.id)
    if view is View.CLOSED:
        closed = ids.where(cases.c.state == CaseState.CLOSED)
        return closed.order_by(cases.c.closed_at.desc(), cases.c.id.desc())
    ids = ids.order_by(cases.c.urgent.desc(), cases.c.high_stakes.desc())
    if view is View.WAITING:
        waiting = ids.where(cases.c.state == CaseState.WAITING)
        return waiting.order_by(cases.c.waiting_since, cases.c.id)
    holder = cases.c.claimed_by
    whose = holder == account.id if view is View.MINE else holder.is_distinct_from(account.id)
    claimed = ids.where(cases.c.state == CaseState.CLAIMED, whose)
    return claimed.order_by(cases.c.waiting_since.nulls_last(), cases.c.id)


def _has_letter(db: Connection, case: Case) -> bool:
    sent = (
        select(attachments.c.id)
        .join(messages, messages.c.id == attachments.c.message_id)
        .where(attachments.c.conversation_id == case.conversation_id)
        .where(messages.c.author == Author.NEWCOMER)
    )
    return db.scalar(sent.limit(1)) is not None


def _excerpt(db: Connection, case: Case) -> str:
    text = func.coalesce(messages.c.german, messages.c.text)
    latest = db.scalar(
        select(func.substr(text, 1, _EXCERPT_CHARACTERS))
        .where(messages.c.conversation_id == case.conversation_id)
        .where(messages.c.author == Author.NEWCOMER)
        .order_by(messages.c.sequence.desc())
        .limit(1)
    )
    return latest or ""
