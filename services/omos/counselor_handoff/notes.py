"""Notes for colleagues. They have a table of their own, which no newcomer's route reads."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select

from omos.counselor_handoff.desk import lock_case
from omos.domain import checked_message
from omos.staff.accounts import Account
from omos.staff.audit import record_action
from omos.store.database import announce_change, now
from omos.store.signals import conversation_topic
from omos.store.tables.accounts import accounts
from omos.store.tables.desk import notes


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    id: int
    writer: str | None
    text: str
    created_at: datetime


def add_note(db: Connection, case_id: int, account: Account, text: str) -> None:
    """Anyone who may see the case may add one, whoever has claimed it."""
    case = lock_case(db, case_id, account)
    db.execute(
        insert(notes).values(
            conversation_id=case.conversation_id,
            account_id=account.id,
            text=checked_message(text),
            created_at=now(db),
        )
    )
    record_action(db, account.id, "noted", case_id=case.id, region=case.region)
    announce_change(db, conversation_topic(case.conversation_id))


def read_notes(db: Connection, conversation_id: int) -> list[Note]:
    rows = db.execute(
        select(notes.c.id, accounts.c.name.label("writer"), notes.c.text, notes.c.created_at)
        .outerjoin(accounts)
        .where(notes.c.conversation_id == conversation_id)
        .order_by(notes.c.id)
    )
    return [Note(**row._mapping) for row in rows]
