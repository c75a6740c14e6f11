"""Opens the database that the settings name."""

from pathlib import Path

from sqlalchemy import URL, Connection

from omos.domain import InputError
from omos.settings import Settings
from omos.store.database import Database
from omos.store.engines import checked_url, open_engine, sqlite_url
from omos.store.exclusive_use import alone_with
from omos.store.restoration import Restored, restore
from omos.store.retention_period import store_retention_days, stored_retention_days
from omos.store.schema import address_of, migrate
from omos.store.signals import Changes, Dispatcher


def open_database(
    settings: Settings, dispatcher: Dispatcher | None = None, changes: Changes | None = None
) -> Database:
    """The database, brought to this version's schema."""
    database = Database(open_engine(_url(settings)), dispatcher=dispatcher, changes=changes)
    migrate(database)
    return database


def connect_database(settings: Settings) -> Database:
    """The database as it is."""
    return Database(open_engine(_url(settings)))


def with_retention(settings: Settings, database: Database) -> Settings:
    """For a server's start: store the period that it was given, or else take the stored one."""
    with database.writing() as db:
        days = retention_days(settings, db) or settings.retention_days
        store_retention_days(db, days)
    return settings.model_copy(update={"retention_days": days})


def retention_days(settings: Settings, db: Connection) -> int | None:
    """The period that is given or stored, but never the default."""
    if "retention_days" in settings.model_fields_set:
        return settings.retention_days
    return stored_retention_days(db)


def restore_database(settings: Settings, file: Path, *, replace: bool) -> tuple[str, Restored]:
    """Returns the database's address too."""
    own = database_file(settings)
    if own and own.exists() and file.exists() and own.samefile(file):
        raise InputError(f"{file} is the database itself; name the other in OMOS_DATABASE_URL.")
    with alone_with(_url(settings)) as database:
        keep_in = folder_of_replaced(settings)
        return address_of(database), restore(file, database, replace=replace, keep_in=keep_in)


def folder_of_replaced(settings: Settings) -> Path:
    """Where a restore keeps what it replaces."""
    file = database_file(settings)
    return file.parent if file else settings.data_dir.expanduser()


def check_one_database(settings: Settings, data_dir: Path | None) -> None:
    """For commands that delete: the setting outranks the flag, which its user does not expect."""
    if data_dir is None or settings.database_url is None:
        return
    file = database_file(settings)
    if file is None or file.resolve() != (data_dir.expanduser() / "omos.db").resolve():
        raise InputError(
            "--data-dir and OMOS_DATABASE_URL name two databases, and nothing was changed; "
            "leave one of them out."
        )


def database_file(settings: Settings) -> Path | None:
    url = _url(settings)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def missing_database_file(settings: Settings) -> Path | None:
    """The SQLite file that opening the database would create."""
    file = database_file(settings)
    return file if file and not file.exists() else None


def _url(settings: Settings) -> URL:
    if settings.database_url:
        return checked_url(settings.database_url.get_secret_value())
    return sqlite_url(settings.data_dir.expanduser() / "omos.db")
