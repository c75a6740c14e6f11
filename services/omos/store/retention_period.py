"""The retention period, stored with the data so that no shell's default can shorten it."""

from sqlalchemy import Connection, select, update

from omos.store.tables.installation import installation


def stored_retention_days(db: Connection) -> int | None:
    days: int | None = db.scalar(select(installation.c.retention_days))
    return days


def store_retention_days(db: Connection, days: int | None) -> None:
    db.execute(update(installation).values(retention_days=days))
