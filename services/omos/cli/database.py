"""`omos db`: migrating, expiring, backing up and restoring."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from omos.domain import InputError

app = typer.Typer(help="Migrate, expire, back up and restore the database.", no_args_is_help=True)

DataDir = Annotated[Path | None, typer.Option(help="Where the database is kept.")]


@app.command()
def migrate(data_dir: DataDir = None) -> None:
    """Bring the database to this version's schema. Every server also does so at its start."""
    from omos.settings import load_settings
    from omos.store.schema import address_of
    from omos.wiring.store import open_database

    database = open_database(load_settings(data_dir=data_dir))
    print(f"{address_of(database)} is up to date.", file=sys.stderr)


@app.command()
def expire(data_dir: DataDir = None) -> None:
    """Delete what is older than OMOS_RETENTION_DAYS. Every server also does so each minute."""
    from omos.chat.retention import enforce_retention
    from omos.settings import load_settings
    from omos.wiring.store import open_database

    settings = load_settings(data_dir=data_dir)
    count = enforce_retention(open_database(settings), timedelta(days=settings.retention_days))
    print(f"Expired conversations deleted: {count:,}.", file=sys.stderr)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")], data_dir: DataDir = None
) -> None:
    """Write the whole database to one file. OMoS may go on running."""
    from omos.settings import load_settings
    from omos.store.backups import back_up
    from omos.wiring.store import connect_database, missing_database_file

    settings = load_settings(data_dir=data_dir)
    if missing := missing_database_file(settings):
        raise InputError(f"There is no database {missing}; check --data-dir and OMOS_DATABASE_URL.")
    rows = back_up(connect_database(settings), file)
    print(f"Wrote {rows:,} rows to {file}. It holds what people wrote.", file=sys.stderr)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or the omos.db of `omos serve`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="First delete all that the database holds.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Fill the database, SQLite or PostgreSQL, from a file. Stop OMoS first."""
    from omos.settings import load_settings
    from omos.store import backups
    from omos.store.schema import address_of
    from omos.wiring.store import connect_database

    database = connect_database(load_settings(data_dir=data_dir))
    rows = backups.restore(file, database, replace=replace)
    print(f"Restored {rows:,} rows to {address_of(database)}.", file=sys.stderr)
