"""What the commands that read and change stored records share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from omos.domain import InputError

if TYPE_CHECKING:
    from omos.settings import Settings
    from omos.store.database import Database

DataDir = Annotated[Path | None, typer.Option(help="Where the database is kept.")]


@contextmanager
def opened_database(
    data_dir: Path | None, *, must_exist: bool = False, deletes: bool = False
) -> Iterator[tuple["Settings", "Database"]]:
    """With `must_exist`, a mistyped folder is refused rather than given an empty database."""
    from omos.settings import load_settings
    from omos.wiring.store import check_one_database, missing_database_file, open_database

    settings = load_settings(data_dir=data_dir)
    if deletes:
        check_one_database(settings, data_dir)
    if must_exist and (missing := missing_database_file(settings)):
        raise InputError(
            f"There is no database {missing}; check --data-dir and OMOS_DATABASE_URL, "
            "or make one with omos serve or omos guide sync."
        )
    database = open_database(settings)
    try:
        yield settings, database
    finally:
        database.engine.dispose()


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
