"""Copies every table between two databases of one schema, be they SQLite or PostgreSQL."""

from sqlalchemy import (
    JSON,
    Connection,
    LargeBinary,
    MetaData,
    Table,
    column,
    delete,
    func,
    insert,
    literal,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import REGCLASS

_BATCH_ROWS = 200
# Rate counters stand for people's addresses, and lapse within the hour. Vectors are made again.
_LEFT_OUT = frozenset({"alembic_version", "rate_counters", "rate_counter_key", "guide_vectors"})
_SQLITE_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))


def copy_rows(source: Connection, target: Connection) -> int:
    """Copy into empty tables, and return the number of rows."""
    originals = {each.name: each for each in _tables(source)}
    total = 0
    for copy in _tables(target):
        original = originals[copy.name]
        query = select(original).order_by(*original.primary_key)
        has_files = any(isinstance(each.type, LargeBinary) for each in original.c)
        rows = source.execute(query.execution_options(yield_per=1 if has_files else _BATCH_ROWS))
        for batch in rows.mappings().partitions():
            target.execute(insert(copy), [dict(row) for row in batch])
            total += len(batch)
        # The highest id may belong to a deleted row, and must still not be given out again.
        if "id" in copy.c and (last_id := _last_id(source, copy.name)):
            _continue_after(target, copy.name, max(last_id, _last_id(target, copy.name)))
    return total


def has_rows(db: Connection) -> bool:
    """Other than the one that a new database is born with."""
    used = (each for each in _tables(db) if each.name != "installation")
    return any(db.scalar(select(literal(1)).select_from(each).limit(1)) for each in used)


def delete_rows(db: Connection) -> None:
    for each in reversed(_tables(db)):
        db.execute(delete(each))


def _tables(db: Connection) -> list[Table]:
    """As the database has them, which may be an earlier version's; parents come first."""
    metadata = MetaData()
    metadata.reflect(db, only=lambda name, _: name not in _LEFT_OUT)
    for each in metadata.tables.values():
        for field in each.c:
            if isinstance(field.type, JSON):
                field.type = JSON(none_as_null=bool(field.nullable))
    return metadata.sorted_tables


def _last_id(db: Connection, name: str) -> int:
    if db.dialect.name == "sqlite":
        query = select(_SQLITE_SEQUENCES.c.seq).where(_SQLITE_SEQUENCES.c.name == name)
    else:
        sequence = func.pg_get_serial_sequence(name, "id").cast(REGCLASS)
        query = select(func.pg_sequence_last_value(sequence))
    return db.scalar(query) or 0


def _continue_after(db: Connection, name: str, last_id: int) -> None:
    if db.dialect.name == "sqlite":
        db.execute(delete(_SQLITE_SEQUENCES).where(_SQLITE_SEQUENCES.c.name == name))
        db.execute(insert(_SQLITE_SEQUENCES).values(name=name, seq=last_id))
    else:
        db.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last_id)))
