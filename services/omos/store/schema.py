"""Brings a database to the schema of this version."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from sqlalchemy import Connection, MetaData, column, func, inspect, select, table
from sqlalchemy.exc import DatabaseError

from omos.domain import OmosError
from omos.store import tables
from omos.store.database import Database, DatabaseUnavailableError
from omos.store.outages import DatabaseUnwritableError

MIGRATION_LOCK = int.from_bytes(b"omos")

_MIGRATIONS = Path(__file__).parent / "migrations"
_APPLIED = table("alembic_version", column("version_num"))


class NewerDatabaseError(OmosError):
    code = "newer_database"


def all_tables() -> MetaData:
    for module in iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{module.name}")
    return tables.metadata


def migrate(database: Database, revision: str = "head") -> None:
    """Apply the missing migrations, all or none. Several processes may call this at once."""
    with naming_faults(database), database.writing() as db:
        if db.dialect.name == "postgresql":
            # Another process may take long over its migration.
            db.exec_driver_sql("SET LOCAL lock_timeout = 0")
            db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        if revision_of(db) != latest_revision():
            _upgrade(db, revision)


def revision_of(db: Connection) -> str | None:
    """The last migration that the database has had, which this version must know."""
    is_new = not inspect(db).has_table(_APPLIED.name)
    revisions: set[str] = set() if is_new else set(db.scalars(select(_APPLIED)))
    if not revisions <= _known_revisions():
        raise NewerDatabaseError(
            "The database was written by a newer version of OMoS and is left as it is; "
            "upgrade OMoS or restore a backup."
        )
    return max(revisions, default=None)


def latest_revision() -> str:
    return max(_known_revisions())


def address_of(database: Database) -> str:
    """The database's URL without its secrets."""
    url = database.engine.url
    return url.set(drivername=url.get_backend_name(), query={}).render_as_string()


@contextmanager
def naming_faults(database: Database) -> Iterator[None]:
    """For the first use of a database, when a fault most likely lies in the settings."""
    try:
        yield
    except DatabaseUnwritableError:
        raise
    except (DatabaseUnavailableError, DatabaseError) as error:
        raise DatabaseUnavailableError(
            f"The database {address_of(database)} cannot be opened; check that it is an OMoS "
            "database, that its server runs or its file is writable, and that OMOS_DATABASE_URL "
            "is right."
        ) from error


def _known_revisions() -> set[str]:
    """A migration's file is named after its number, so none has to be loaded for this."""
    return {path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py")}


def _upgrade(db: Connection, revision: str) -> None:
    # Most starts have nothing to migrate, and need not import Alembic.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
