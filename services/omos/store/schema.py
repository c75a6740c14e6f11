"""Brings a database to the schema of this version."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, MetaData, func, select
from sqlalchemy.exc import DatabaseError

from omos.domain import OmosError
from omos.store import tables
from omos.store.database import Database, DatabaseUnavailableError

_MIGRATION_LOCK = int.from_bytes(b"omos")


class NewerDatabaseError(OmosError):
    code = "newer_database"


def all_tables() -> MetaData:
    for module in iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{module.name}")
    return tables.metadata


def migrate(database: Database) -> None:
    """Apply the missing migrations, all or none. Several processes may call this at once."""
    try:
        with database.writing() as db:
            _upgrade(db)
    except (DatabaseUnavailableError, DatabaseError) as error:
        address = database.engine.url.set(query={}).render_as_string(hide_password=True)
        raise DatabaseUnavailableError(
            f"The database {address} cannot be opened; check that it is an OMoS database, that "
            "its server runs or its file is writable, and that OMOS_DATABASE_URL is right."
        ) from error


def _upgrade(db: Connection) -> None:
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": db})
    location = str(Path(__file__).parent / "migrations")
    config.set_main_option("script_location", location.replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if not known.issuperset(MigrationContext.configure(db).get_current_heads()):
        raise NewerDatabaseError(
            "The database was written by a newer version of OMoS and is left as it is; "
            "upgrade OMoS or restore a backup."
        )
    command.upgrade(config, "heads")
