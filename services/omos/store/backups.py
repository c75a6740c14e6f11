"""Backups. Whichever database it came from, a backup is an SQLite file of OMoS."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from omos.domain import InputError, OmosError
from omos.store.database import Database, DatabaseUnavailableError
from omos.store.engines import open_engine, sqlite_url
from omos.store.schema import address_of, migrate, naming_faults, revision_of
from omos.store.table_copies import copy_rows, delete_rows


def back_up(database: Database, file: Path) -> int:
    """Write one moment of a database that may be in use, and return the number of rows.

    The database is not migrated, so a new version can back it up before its own first start.
    """
    if os.path.lexists(file):
        raise InputError(f"{file} exists and is left as it is; name a new file.")
    try:
        with TemporaryDirectory(prefix=".omos-backup-", dir=file.parent) as folder:
            unfinished = Path(folder, "omos.db")
            with opened_file(unfinished) as backup:
                rows = _copy_moment(database, backup)
            with closing(sqlite3.connect(unfinished)) as connection:
                # Without a write-ahead log, it is one file and can be read from read-only media.
                # That also tells it from a server's own file.
                connection.execute("PRAGMA journal_mode=DELETE")
            unfinished.rename(file)
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}); name another.") from error
    return rows


def _copy_moment(database: Database, backup: Database) -> int:
    with naming_faults(database), database.reading() as db:
        revision_of(db)
    try:
        with database.snapshot() as source:
            if (revision := revision_of(source)) is None:
                raise InputError(
                    f"{address_of(database)} holds no data of OMoS; check --data-dir and "
                    "OMOS_DATABASE_URL."
                )
            migrate(backup, revision)
            with backup.writing() as target:
                delete_rows(target)
                return copy_rows(source, target)
    except DatabaseUnavailableError as error:
        raise OmosError(
            "The backup broke off; check the free disk space and the database, and try again."
        ) from error


@contextmanager
def opened_file(file: Path) -> Iterator[Database]:
    engine = open_engine(sqlite_url(file))
    try:
        yield Database(engine)
    finally:
        engine.dispose()
