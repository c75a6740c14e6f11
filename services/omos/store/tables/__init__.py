"""The tables, one module an area, and the kinds of column they share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    TypeDecorator,
)
from sqlalchemy.schema import SchemaItem

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite numbers rows by itself only in a column that is called INTEGER.
Id = BigInteger().with_variant(Integer(), "sqlite")


class Moment(TypeDecorator[datetime]):
    """A point in time, stored in UTC and returned with its time zone on every database."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def numbered_table(name: str, *items: SchemaItem) -> Table:
    """A table whose ids are never used twice, so that a stale id cannot reach a stranger's row."""
    return Table(
        name, metadata, Column("id", Id, primary_key=True), *items, sqlite_autoincrement=True
    )


def part_of(name: str, table: str, **options: Any) -> Column[int]:
    """A reference to the row with which this one is deleted. Index it, or deleting is slow."""
    options.setdefault("nullable", False)
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def mention_of(name: str, table: str) -> Column[int]:
    """A reference that is emptied when its row is deleted."""
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)
