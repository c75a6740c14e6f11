"""Opens the database that the settings name."""

from omos.settings import Settings
from omos.store.database import Database
from omos.store.engines import open_engine, sqlite_url
from omos.store.schema import migrate
from omos.store.signals import Changes, Dispatcher


def open_database(
    settings: Settings, dispatcher: Dispatcher | None = None, changes: Changes | None = None
) -> Database:
    """The database, brought to this version's schema."""
    default = sqlite_url(settings.data_dir.expanduser() / "omos.db")
    url = settings.database_url.get_secret_value() if settings.database_url else default
    database = Database(open_engine(url), dispatcher=dispatcher, changes=changes)
    migrate(database)
    return database
