"""Opens the database that the settings name."""

from pathlib import Path

from sqlalchemy import URL

from omos.settings import Settings
from omos.store.database import Database
from omos.store.engines import checked_url, open_engine, sqlite_url
from omos.store.schema import migrate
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


def missing_database_file(settings: Settings) -> Path | None:
    """The SQLite file that opening the database would create."""
    url = _url(settings)
    file = Path(url.database or "")
    return file if url.get_backend_name() == "sqlite" and not file.exists() else None


def _url(settings: Settings) -> URL:
    if settings.database_url:
        return checked_url(settings.database_url.get_secret_value())
    return sqlite_url(settings.data_dir.expanduser() / "omos.db")
