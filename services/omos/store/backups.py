"""Backups. Whichever database it came from, a backup is an SQLite file of OMoS."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

from omos.domain import InputError, OmosError
from omos.store.copying import copy_rows, delete_rows, has_rows
from omos.store.database import Database, DatabaseUnavailableError
from omos.store.engines import open_engine, sqlite_url
from omos.store.schema import NewerDatabaseError, address_of, migrate, naming_faults, revision_of


def back_up(database: Database, file: Path) -> int:
    """Write one moment of a database that may be in use, and return the number of rows.

    The database is not migrated, so a new version can back it up before its own first start.
    """
    if os.path.lexists(file):
        raise InputError(f"{file} exists and is left as it is; name a new file.")
    try:
        with TemporaryDirectory(prefix=".omos-backup-", dir=file.parent) as folder:
            unfinished = Path(folder, "omos.db")
            with _opened(unfinished) as backup:
                rows = _copy_moment(database, backup)
            with closing(sqlite3.connect(unfinished)) as connection:
                # Without a write-ahead log, it is one file and can be read from read-only media.
                connection.execute("PRAGMA journal_mode=DELETE")
            unfinished.rename(file)
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}); name another.") from error
    return rows


def restore(file: Path, database: Database, *, replace: bool) -> int:
    """Fill the database from the file, all or nothing. The file is only read."""
    with TemporaryDirectory(prefix="omos-restore-") as folder:
        _duplicate(file, Path(folder, "omos.db"))
        with _opened(Path(folder, "omos.db")) as backup:
            try:
                migrate(backup)
            except NewerDatabaseError as error:
                raise InputError(
                    f"{file} was written by a newer version of OMoS; restore it with that version."
                ) from error
            migrate(database)
            try:
                rows = _fill(database, backup, replace)
            except DBAPIError as error:
                raise InputError(
                    f"The database refuses a row of {file} ({type(error.orig).__name__}) and is "
                    "left as it was; restore another backup."
                ) from error
    database.erase_deleted()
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
                return copy_rows(source, target)
    except DatabaseUnavailableError as error:
        raise OmosError(
            "The backup broke off; check the free disk space and the database, and try again."
        ) from error


def _fill(database: Database, backup: Database, replace: bool) -> int:
    with backup.snapshot() as source, database.writing() as target:
        if not replace and has_rows(target):
            raise InputError(
                f"{address_of(database)} is not empty; restore into a new database, or add "
                "--replace to delete all that it holds."
            )
        delete_rows(target)
        return copy_rows(source, target)


def _duplicate(file: Path, duplicate: Path) -> None:
    """SQLite's own copy includes what is still in the write-ahead log beside the file."""
    if not file.is_file():
        raise InputError(f"There is no file {file}; name a backup or an omos.db.")
    try:
        with (
            closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(duplicate)) as target,
        ):
            source.backup(target)
            target.execute("SELECT version_num, last_sequence FROM alembic_version, conversations")
            if target.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
    except sqlite3.Error as error:
        raise InputError(
            f"{file} is no complete backup of OMoS ({error}); name a file that `omos db backup` "
            "wrote, or an omos.db."
        ) from error


@contextmanager
def _opened(file: Path) -> Iterator[Database]:
    engine = open_engine(sqlite_url(file))
    try:
        yield Database(engine)
    finally:
        engine.dispose()
