"""The trail of which account did what. It holds ids and never text."""

from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select

from omos.store.database import Database, now
from omos.store.tables.accounts import audit_trail

# An open page reads its case again at each change, which is no new opening.
_ONE_OPENING = timedelta(minutes=15)


def record_action(
    db: Connection,
    account_id: int,
    action: str,
    *,
    case_id: int | None = None,
    region: str | None = None,
) -> None:
    db.execute(
        insert(audit_trail).values(
            account_id=account_id, action=action, case_id=case_id, region=region, created_at=now(db)
        )
    )


def record_opening(database: Database, account_id: int, case_id: int, region: str) -> None:
    with database.reading() as db:
        recent = db.scalar(
            select(audit_trail.c.id)
            .where(audit_trail.c.case_id == case_id, audit_trail.c.account_id == account_id)
            .where(audit_trail.c.action == "opened")
            .where(audit_trail.c.created_at > now(db) - _ONE_OPENING)
            .limit(1)
        )
    if recent is None:
        with database.writing() as db:
            record_action(db, account_id, "opened", case_id=case_id, region=region)


def forget_old_actions(db: Connection, retention: timedelta) -> None:
    db.execute(delete(audit_trail).where(audit_trail.c.created_at < now(db) - retention))
