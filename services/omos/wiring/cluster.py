"""What gateways and workers share: the database, with its wake-ups sent through Redis."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from omos.domain import InputError
from omos.jobs.broker import CeleryDispatcher
from omos.jobs.changes import RedisChanges
from omos.settings import Settings
from omos.store.database import Database, DatabaseUnavailableError
from omos.wiring.store import open_database

# A server that is starting beside us gets this long. After that, the setting is probably wrong.
_DATABASE_PATIENCE_SECONDS = 60

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Cluster:
    database: Database
    dispatcher: CeleryDispatcher
    changes: RedisChanges


@contextmanager
def join_cluster(settings: Settings) -> Iterator[Cluster]:
    """Waits for the database. Redis may be down, now or later."""
    if settings.database_url is None or settings.redis_url is None:
        raise InputError(
            "Gateways and workers meet in a database and in Redis; set OMOS_DATABASE_URL and "
            "OMOS_REDIS_URL, or run everything in one process with `omos serve`."
        )
    url = settings.redis_url.get_secret_value()
    with closing(CeleryDispatcher(url)) as dispatcher, closing(RedisChanges(url)) as changes:
        database = _await_database(settings, dispatcher, changes)
        try:
            yield Cluster(database, dispatcher, changes)
        finally:
            database.engine.dispose()


def _await_database(
    settings: Settings, dispatcher: CeleryDispatcher, changes: RedisChanges
) -> Database:
    deadline = time.monotonic() + _DATABASE_PATIENCE_SECONDS
    while True:
        try:
            return open_database(settings, dispatcher, changes)
        except DatabaseUnavailableError as error:
            if time.monotonic() > deadline:
                raise
            logger.warning("%s Trying again.", error)
            time.sleep(3)
