"""Run by Alembic: on the product's connection, or by a developer with `alembic -x url=URL`."""

from typing import Literal

from alembic import context
from sqlalchemy import Connection, create_engine

from omos.store.schema import all_tables
from omos.store.tables import Id, Moment


def _render(kind: str, item: object, _context: object) -> str | Literal[False]:
    """Keep generated migrations short, and free of imports from code that may change."""
    if isinstance(item, Moment):
        return "sa.DateTime()"
    return "ID" if item is Id else False


def _run(db: Connection) -> None:
    context.configure(connection=db, target_metadata=all_tables(), render_item=_render)
    with context.begin_transaction():
        context.run_migrations()


if connection := context.config.attributes.get("connection"):
    _run(connection)
else:
    with create_engine(context.get_x_argument(as_dictionary=True)["url"]).begin() as connection:
        _run(connection)
