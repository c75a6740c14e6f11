"""Records by id what people delete or take back. `revocation_replay` redoes it after a restore.

Expiry needs no record: it happens again by itself.
"""

from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, insert, null, select

from omos.store.tables.installation import revocations
from omos.store.tokens import new_token


def record_deletion(db: Connection, table: Table, *conditions: ColumnElement[bool]) -> None:
    """Call it before the rows are deleted."""
    _record(db, table, conditions, deleted=True)


def record_revocation(db: Connection, table: Table, *conditions: ColumnElement[bool]) -> None:
    """These rows have changed in what they permit, and must not go back to an earlier state."""
    _record(db, table, conditions, deleted=False)


def key_of(table: Table) -> Column[Any]:
    (key,) = table.primary_key
    return key


def birth_of(table: Table) -> ColumnElement[Any]:
    return next((table.c[name] for name in ("created_at", "joined_at") if name in table.c), null())


def _record(
    db: Connection, table: Table, conditions: tuple[ColumnElement[bool], ...], *, deleted: bool
) -> None:
    for key, born_at in db.execute(select(key_of(table), birth_of(table)).where(*conditions)).all():
        entry = {"table_name": table.name, "row_key": str(key), "born_at": born_at}
        db.execute(insert(revocations).values(**entry, token=new_token(), deleted=deleted))
