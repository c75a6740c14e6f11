"""`omos db`: migrating, expiring, backing up and restoring."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from omos.cli.records import DataDir, opened_database
from omos.domain import InputError

if TYPE_CHECKING:
    from omos.settings import Settings

app = typer.Typer(help="Migrate, expire, back up and restore the database.", no_args_is_help=True)

_DISTRUSTED = """\
This database has no record of what was deleted or revoked after the backup. So every account needs
a new password (omos account reset EMAIL), reviewed answers wait for approval again, and volunteers
need new links. Check who is still on the team before you give out a password link."""


@app.command()
def migrate(data_dir: DataDir = None) -> None:
    """Bring the database to this version's schema. Every server also does so at its start."""
    from omos.store.schema import address_of

    with opened_database(data_dir) as (_, database):
        print(f"{address_of(database)} is up to date.", file=sys.stderr)


@app.command()
def expire(data_dir: DataDir = None) -> None:
    """Delete what has outlived the retention period. Every server also does so each minute."""
    from omos.chat.retention import enforce_retention
    from omos.wiring.store import check_one_database, retention_days
    from omos.workshop.participants import forget_idle_people

    settings = _settings(data_dir)
    check_one_database(settings, data_dir)
    _check_exists(settings)
    with opened_database(data_dir) as (_, database):
        with database.reading() as db:
            days = retention_days(settings, db)
        if days is None:
            raise InputError(
                "No retention period is stored yet, and nothing was deleted; start OMoS once, or "
                "set OMOS_RETENTION_DAYS."
            )
        count = enforce_retention(database, timedelta(days=days))
        forget_idle_people(database, timedelta(days=days))
    print(f"Expired conversations deleted: {count:,}.", file=sys.stderr)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")], data_dir: DataDir = None
) -> None:
    """Write the whole database to one file. OMoS may go on running."""
    from omos.store.backups import back_up
    from omos.store.schema import address_of
    from omos.wiring.store import connect_database

    settings = _settings(data_dir)
    _check_exists(settings)
    database = connect_database(settings)
    try:
        rows = back_up(database, file)
    finally:
        database.engine.dispose()
    source = address_of(database)
    print(
        f"Wrote {rows:,} rows of {source} to {file}. It holds what people wrote.", file=sys.stderr
    )


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or the omos.db of `omos serve`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside what the database holds, for seven days.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Fill the database, SQLite or PostgreSQL, from a file. Stop OMoS first."""
    from omos.wiring.store import check_one_database, restore_database

    settings = _settings(data_dir)
    check_one_database(settings, data_dir)
    address, restored = restore_database(settings, file, replace=replace)
    print(f"Restored {restored.rows:,} rows to {address}.", file=sys.stderr)
    if restored.replaced:
        print(f"What it held is kept for seven days in {restored.replaced}", file=sys.stderr)
    if restored.is_move:
        print(f"Nothing expires in {file} now; delete it once the move is done.", file=sys.stderr)
    if restored.is_distrusted:
        print(_DISTRUSTED, file=sys.stderr)


def _settings(data_dir: Path | None) -> "Settings":
    from omos.settings import load_settings
    from omos.store.restoration import forget_replaced
    from omos.wiring.store import folder_of_replaced

    settings = load_settings(data_dir=data_dir)
    # A cluster is restored from a machine on which no server runs to see to this.
    forget_replaced(folder_of_replaced(settings))
    return settings


def _check_exists(settings: "Settings") -> None:
    from omos.wiring.store import missing_database_file

    if missing := missing_database_file(settings):
        raise InputError(f"There is no database {missing}; check --data-dir and OMOS_DATABASE_URL.")
