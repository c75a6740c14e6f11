"""What the commands that read and change stored records share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from omos.settings import Settings
    from omos.store.database import Database

DataDir = Annotated[Path | None, typer.Option(help="Where the database is kept.")]


@contextmanager
def opened_database(data_dir: Path | None) -> Iterator[tuple["Settings", "Database"]]:
    from omos.settings import load_settings
    from omos.wiring.store import open_database

    settings = load_settings(data_dir=data_dir)
    database = open_database(settings)
    try:
        yield settings, database
    finally:
        database.engine.dispose()


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
