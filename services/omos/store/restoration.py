"""Fills a database from a backup or from a stopped server's file, and keeps what was there."""

import secrets
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

from omos.domain import InputError
from omos.store.backups import back_up, opened_file
from omos.store.database import Database
from omos.store.exclusive_use import check_unused
from omos.store.revocation_replay import read_aftermath, replay
from omos.store.schema import NewerDatabaseError, address_of, migrate
from omos.store.table_copies import copy_rows, delete_rows, has_rows

REPLACED_LIFETIME = timedelta(days=7)

_REPLACED = "omos-replaced-{}.db"


@dataclass(frozen=True, slots=True, kw_only=True)
class Restored:
    rows: int
    # A backup of what the database held before, if it held anything.
    replaced: Path | None
    # The file was a server's own, and no backup.
    is_move: bool
    # Nothing told what was revoked after the backup, so accounts and answers await a new yes.
    is_distrusted: bool


def restore(file: Path, database: Database, *, replace: bool, keep_in: Path) -> Restored:
    """All or nothing. Get the database from `alone_with`. The file's content stays as it is."""
    with TemporaryDirectory(prefix="omos-restore-") as folder:
        is_move = _duplicate(file, Path(folder, "omos.db"))
        with opened_file(Path(folder, "omos.db")) as backup:
            try:
                migrate(backup)
            except NewerDatabaseError as error:
                raise InputError(
                    f"{file} was written by a newer version of OMoS; restore it with that version."
                ) from error
            migrate(database)
            replaced = _keep_content(database, keep_in, replace)
            try:
                with backup.snapshot() as source, database.writing() as target:
                    aftermath = read_aftermath(target, source)
                    delete_rows(target)
                    rows = copy_rows(source, target)
                    replay(target, aftermath, is_move=is_move)
            except DBAPIError as error:
                if replaced:
                    replaced.unlink()
                raise InputError(
                    f"The database refuses a row of {file} ({type(error.orig).__name__}) and is "
                    "left as it was; restore another backup."
                ) from error
    database.erase_deleted()
    is_distrusted = not (is_move or aftermath.is_complete)
    return Restored(rows=rows, replaced=replaced, is_move=is_move, is_distrusted=is_distrusted)


def forget_replaced(folder: Path) -> None:
    for file in folder.glob(_REPLACED.format("*")):
        if file.stat().st_mtime <= time.time() - REPLACED_LIFETIME.total_seconds():
            file.unlink(missing_ok=True)


def _keep_content(database: Database, folder: Path, replace: bool) -> Path | None:
    with database.reading() as db:
        if not has_rows(db):
            return None
    if not replace:
        raise InputError(
            f"{address_of(database)} is not empty; restore into a new database, or add "
            "--replace to set aside all that it holds."
        )
    file = folder / _REPLACED.format(f"{database.clock():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        back_up(database, file)
    except (OSError, InputError) as error:
        raise InputError(
            f"What the database holds cannot be kept in {folder}, so nothing was changed; make "
            "room there, or name another folder in OMOS_DATA_DIR."
        ) from error
    return file


def _duplicate(file: Path, duplicate: Path) -> bool:
    """Copy the file with its write-ahead log, and return whether it is a server's own."""
    if not file.is_file():
        raise InputError(f"There is no file {file}; name a backup or an omos.db.")
    check_unused(file)
    try:
        with (
            closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(duplicate)) as target,
        ):
            source.backup(target)
            target.execute("SELECT version_num, last_sequence FROM alembic_version, conversations")
            if target.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
            return bool(source.execute("PRAGMA journal_mode").fetchone() == ("wal",))
    except sqlite3.Error as error:
        raise InputError(
            f"{file} is no complete backup of OMoS ({error}); name a file that `omos db backup` "
            "wrote, or an omos.db."
        ) from error
