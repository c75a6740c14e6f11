"""Deleting for good, on request and by age."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, exists, func, select

from omos.chat.mail_requests import forget_unconfirmed_addresses
from omos.counselor_handoff.appointments import AppointmentState
from omos.domain import OPEN_CASE_GRACE
from omos.materials.materials import forget_unused_materials
from omos.regions.deliveries import forget_old_deliveries
from omos.regions.region_settings import all_region_settings
from omos.reviewed_answers.reviewed_answers import forget_retired_answers
from omos.staff.accounts import forget_disabled_accounts
from omos.staff.administration import forget_expired_links
from omos.staff.audit import forget_old_actions
from omos.staff.sign_ins import forget_expired_sign_ins
from omos.store.attachments import forget_one_unsent_file, stored_bytes_by_conversation
from omos.store.database import Database, announce_change, now
from omos.store.rate_limits import forget_lapsed_counters
from omos.store.revocations import record_deletion
from omos.store.signals import QUEUE_TOPIC, conversation_topic
from omos.store.tables.cases import cases
from omos.store.tables.conversations import conversations, messages
from omos.store.tables.desk import appointments
from omos.store.tables.regions import promised_periods
from omos.store.yearly_counts import count_and_delete

# Small enough that messages are still accepted promptly between two batches.
_BATCH = 200
_BATCH_BYTES = 20 * 2**20


def delete_conversation(database: Database, conversation_id: int) -> None:
    """Delete the conversation with its messages, cases and jobs, running ones included."""
    with database.writing() as db:
        delete_on_request(db, conversations.c.id == conversation_id)
    database.erase_deleted()


def delete_on_request(db: Connection, condition: ColumnElement[bool]) -> int:
    """One batch of these conversations, so that no restore brings it back. Returns its size."""
    ids = _next_batch(db, condition)
    record_deletion(db, conversations, conversations.c.id.in_(ids))
    _delete_batch(db, conversations.c.id.in_(ids))
    return len(ids)


def count_expired(db: Connection, region: str, retention: timedelta) -> int:
    """How many of the region's conversations this period would delete at once."""
    expired = conversations.c.region == region, _is_expired(now(db), retention)
    return db.execute(select(func.count()).select_from(conversations).where(*expired)).scalar_one()


def enforce_retention(database: Database, retention: timedelta) -> int:
    """Delete all that has expired, and return the number of conversations among it.

    A region's own period replaces `retention` for its conversations.
    """
    with database.reading() as db:
        periods = _periods(db, retention)
    total = 0
    for period, applies in periods:
        deleted = _BATCH
        while deleted:
            with database.writing() as db:
                deleted = _delete_batch(db, applies & _is_expired(now(db), period))
            total += deleted
    has_more = True
    while has_more:
        with database.writing() as db:
            has_more = forget_one_unsent_file(db)
    with database.writing() as db:
        forget_old_deliveries(db, retention)
        forget_old_actions(db, retention)
        forget_retired_answers(db, retention)
        forget_unused_materials(db, retention)
        forget_disabled_accounts(db, retention)
        forget_expired_links(db)
        forget_expired_sign_ins(db)
        forget_unconfirmed_addresses(db)
        forget_lapsed_counters(db)
    database.erase_deleted()
    return total


def _periods(db: Connection, default: timedelta) -> list[tuple[timedelta, ColumnElement[bool]]]:
    """Each period with the conversations that it applies to. Of two, the shorter one ends first."""
    settings = all_region_settings(db)
    own = {region: each.retention_days for region, each in settings.items() if each.retention_days}
    promises = promised_periods.c
    periods: list[tuple[timedelta, ColumnElement[bool]]] = [
        (default, conversations.c.region.not_in(own))
    ]
    periods += [(timedelta(days), conversations.c.region == region) for region, days in own.items()]
    for days in db.scalars(select(promises.days).distinct()).all():
        promised = select(promises.conversation_id).where(promises.days == days)
        periods.append((timedelta(days), conversations.c.id.in_(promised)))
    return periods


def _is_expired(moment: datetime, retention: timedelta) -> ColumnElement[bool]:
    last_message_at = conversations.c.last_message_at
    has_open_case = exists().where(
        cases.c.conversation_id == conversations.c.id, cases.c.closed_at.is_(None)
    )
    has_appointment = exists().where(
        messages.c.conversation_id == conversations.c.id,
        appointments.c.message_id == messages.c.id,
        appointments.c.state.in_([AppointmentState.PROPOSED, AppointmentState.ACCEPTED]),
        appointments.c.ends_at > moment,
    )
    is_in_grace = last_message_at > moment - retention - OPEN_CASE_GRACE
    is_held = conversations.c.may_be_held & ((has_open_case & is_in_grace) | has_appointment)
    return (last_message_at <= moment - retention) & ~is_held


def _next_batch(db: Connection, condition: ColumnElement[bool]) -> Sequence[int]:
    """It ends with the conversation whose files fill it, since each byte is overwritten."""
    batch = select(conversations.c.id).where(condition).limit(_BATCH).with_for_update()
    ids = db.scalars(batch).all()
    sizes = stored_bytes_by_conversation(db, ids) if ids else {}
    before = accumulate((sizes.get(each, 0) for each in ids), initial=0)
    return [each for each, so_far in zip(ids, before, strict=False) if so_far < _BATCH_BYTES]


def _delete_batch(db: Connection, condition: ColumnElement[bool]) -> int:
    ids = _next_batch(db, condition)
    if ids:
        count_and_delete(db, conversations.c.id.in_(ids))
        for topic in (QUEUE_TOPIC, *map(conversation_topic, ids)):
            announce_change(db, topic)
    return len(ids)
