"""Fixtures for tests of the store, the chat and the gateway. Override `settings` to vary them."""

import os
import shutil

import pytest
from fastapi.testclient import TestClient

from omos.chat.failed_questions import conclude_given_up
from omos.chat.letter_jobs import reading_handler
from omos.chat.letter_translation import letter_translation_handler
from omos.gateway.app import create_app
from omos.gateway.backend import Backend
from omos.jobs.executor import Executor
from omos.settings import Settings, load_settings
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.schema import migrate
from omos.wiring.jobs import build_handlers
from tests.support.chat import Clock, Newcomer, running_product
from tests.support.mail import PUBLIC_URL, running_mail_server
from tests.support.servers import postgres_database
from tests.support.stages import GUIDES, MarkingTranslator, ScriptedStages


@pytest.fixture(autouse=True)
def patient_gateway(monkeypatch):
    """A busy machine must not fail a test. Those about the deadline set their own."""
    monkeypatch.setattr("omos.gateway.punctuality.DEADLINE_SECONDS", 60)


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "omos.db"
    engine = open_engine(f"sqlite:///{path}")
    migrate(Database(engine))
    engine.dispose()
    return path


@pytest.fixture
def database_kind():
    """TEST_DATABASE=postgresql moves every test there; both_databases.py does for some, always."""
    return os.environ.get("TEST_DATABASE", "sqlite")


@pytest.fixture
def database_url(database_kind, tmp_path, migrated_file):
    """An empty, migrated database. The other fixtures reach the database only through this."""
    if database_kind == "sqlite":
        yield f"sqlite:///{shutil.copy(migrated_file, tmp_path)}"
    else:
        with postgres_database() as url:
            yield url


@pytest.fixture
def mailbox(monkeypatch):
    """Gives the operator a mail server. It must come before the `settings`."""
    with running_mail_server() as server:
        values = {"SMTP_HOST": "127.0.0.1", "SMTP_PORT": server.port, "SMTP_SECURITY": "none"}
        values |= {"MAIL_FROM": "post@example.org", "PUBLIC_URL": PUBLIC_URL}
        for name, value in values.items():
            monkeypatch.setenv(f"OMOS_{name}", str(value))
        yield server.handler


@pytest.fixture
def settings(monkeypatch, database_url):
    monkeypatch.setenv("OMOS_DATABASE_URL", database_url)
    return load_settings()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def database(database_url, clock):
    engine = open_engine(database_url)
    yield Database(engine, clock=clock)
    engine.dispose()


@pytest.fixture
def stages():
    return ScriptedStages()


@pytest.fixture
def backend(settings, database, stages):
    return Backend(
        settings=settings,
        database=database,
        guides=GUIDES,
        translator=MarkingTranslator(),
        search=stages.search,
        can_answer=lambda: True,
    )


@pytest.fixture
def client(backend):
    """The gateway with no worker: jobs run when the test calls `work`."""
    with TestClient(create_app(backend), client=("127.0.0.1", 1)) as client:
        yield client


@pytest.fixture
def newcomer(client):
    return Newcomer.start(client)


@pytest.fixture
def executor(database, stages, backend):
    handlers = build_handlers(database, stages, Settings())
    handlers += [
        reading_handler(database),
        letter_translation_handler(database, backend.translator),
    ]
    return Executor(database, handlers, conclude_given_up)


@pytest.fixture
def work(executor):
    """Run jobs until none is due."""

    def run():
        while any(executor.run_next(service) for service in sorted(executor.services)):
            pass

    return run


@pytest.fixture
def product(settings, stages):
    """The whole product on a loopback port, with its threads and the real time."""
    with running_product(settings, lambda: stages) as running:
        yield running
