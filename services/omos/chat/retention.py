"""Deleting for good, on request and by age."""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select

from omos.counselor_handoff.accounts import forget_disabled_accounts
from omos.counselor_handoff.administration import forget_expired_links
from omos.counselor_handoff.audit import forget_old_actions
from omos.counselor_handoff.reviewed_answers import forget_retired_answers
from omos.counselor_handoff.sign_ins import forget_expired_sign_ins
from omos.store.database import Database, announce_change
from omos.store.rate_limits import forget_lapsed_counters
from omos.store.signals import QUEUE_TOPIC, conversation_topic
from omos.store.tables.conversations import conversations

# Small enough that messages are still accepted promptly between two batches.
_BATCH = 200


def delete_conversation(database: Database, conversation_id: int) -> None:
    """Delete the conversation with its messages, cases and jobs, running ones included."""
    _delete_batch(database, conversations.c.id == conversation_id)
    database.erase_deleted()


def enforce_retention(database: Database, retention: timedelta) -> int:
    """Delete all that has expired, and return the number of conversations among it."""
    is_expired = conversations.c.last_message_at <= database.clock() - retention
    total = 0
    while deleted := _delete_batch(database, is_expired):
        total += deleted
    with database.writing() as db:
        forget_old_actions(db, retention)
        forget_retired_answers(db, retention)
        forget_disabled_accounts(db, retention)
        forget_expired_links(db)
        forget_expired_sign_ins(db)
        forget_lapsed_counters(db)
    database.erase_deleted()
    return total


def _delete_batch(database: Database, condition: ColumnElement[bool]) -> int:
    with database.writing() as db:
        batch = select(conversations.c.id).where(condition).limit(_BATCH).with_for_update()
        ids = db.scalars(batch).all()
        if ids:
            db.execute(delete(conversations).where(conversations.c.id.in_(ids)))
            for topic in (QUEUE_TOPIC, *map(conversation_topic, ids)):
                announce_change(db, topic)
        return len(ids)
