"""The trail of which account did what. It holds ids and never text."""

from datetime import timedelta

from sqlalchemy import Connection, delete, insert

from omos.store.database import now
from omos.store.tables.accounts import audit_trail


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


def forget_old_actions(db: Connection, retention: timedelta) -> None:
    db.execute(delete(audit_trail).where(audit_trail.c.created_at < now(db) - retention))
