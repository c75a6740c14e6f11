"""Real PostgreSQL and Redis servers on loopback ports, shared by the whole test session."""

import atexit
from contextlib import ExitStack, contextmanager
from functools import cache
from uuid import uuid4

from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.schema import migrate
from scripts.local_servers import LocalPostgres, LocalRedis, ServerError, find_program, free_port
from tests.support.needs import unavailable

__all__ = ["free_port", "need_servers", "own_postgres", "own_redis", "postgres_database"]


def _need(program):
    try:
        find_program(program)
    except ServerError as error:
        unavailable(str(error))


def need_servers():
    _need("initdb")
    _need("redis-server")


def own_postgres():
    """A context with a server that the test may stop."""
    _need("initdb")
    return LocalPostgres()


def own_redis():
    _need("redis-server")
    return LocalRedis()


@cache
def _shared_postgres():
    # A session fixture would start one server for each conftest.py that imports it.
    session = ExitStack()
    atexit.register(session.close)
    server = session.enter_context(own_postgres())
    server.execute("CREATE DATABASE migrated")
    engine = open_engine(server.url_of("migrated"))
    migrate(Database(engine))
    engine.dispose()
    return server


@contextmanager
def postgres_database(*, migrated=True):
    """The URL of a new database on the shared server."""
    server, name = _shared_postgres(), f"test_{uuid4().hex}"
    server.execute(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'}")
    try:
        yield server.url_of(name)
    finally:
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")
