"""What a newcomer and an operator are told while the database hangs, is locked or is full."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import event

from omos.gateway import punctuality
from omos.gateway.api import conversation
from omos.gateway.app import create_app
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.schema import migrate
from omos.wiring.doctor import Severity, examine_installation
from tests.faults.outages import frozen, stopped
from tests.support.chat import Newcomer, eventually
from tests.support.servers import own_postgres
from tests.support.stages import ANSWERED, PLAIN_EMERGENCY, REGION

APP_CHAT = f"/api/v3/{REGION}/de/chat/5f0c2d0e-7b1a-4c55-9d3e-0a1b2c3d4e5f/"
# More than there are threads and connections.
CROWD = 50


def numbers(response):
    return {each["number"] for each in response.json()["emergency_numbers"]}


@pytest.fixture(scope="module")
def postgres():
    with own_postgres() as server:
        engine = open_engine(server.url)
        migrate(Database(engine))
        engine.dispose()
        yield server


@pytest.fixture
def postgres_client(postgres, backend):
    database = Database(open_engine(postgres.url))
    with TestClient(
        create_app(replace(backend, database=database)), client=("127.0.0.1", 1)
    ) as client:
        yield client
    database.engine.dispose()


@contextmanager
def hurried(monkeypatch, *, last_chance_seconds):
    with monkeypatch.context() as patch:
        patch.setattr(punctuality, "DEADLINE_SECONDS", 0.3)
        patch.setattr(punctuality, "_LAST_CHANCE_SECONDS", last_chance_seconds)
        yield


def check_refused_during(fault, client, monkeypatch):
    newcomer = Newcomer.start(client)
    with ThreadPoolExecutor(CROWD) as pool:
        # Fills the pool, whose connections then hang.
        list(pool.map(lambda _: newcomer.read(), range(10)))
        with fault, hurried(monkeypatch, last_chance_seconds=60):
            sends = [pool.submit(newcomer.send, PLAIN_EMERGENCY) for _ in range(CROWD)]
            refusals = [each.result(timeout=20) for each in sends]
            page, readiness = client.get(f"/?region={REGION}"), client.get("/readyz")

    assert {each.json()["code"] for each in refusals} == {"database_unavailable"}
    assert all({"110", "112"} <= numbers(each) for each in refusals)
    assert "technischen" in refusals[0].json()["notice"]
    assert ("tel:110" in page.text, readiness.status_code) == (True, 503)
    assert newcomer.send(PLAIN_EMERGENCY).status_code == 202
    assert newcomer.outcomes() == ["emergency"]


def test_a_frozen_postgresql_holds_no_request(postgres, postgres_client, monkeypatch):
    check_refused_during(frozen(postgres), postgres_client, monkeypatch)


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_waits_for_a_locked_sqlite_do_not_add_up(database, client, monkeypatch):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(database.engine.url.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    monkeypatch.setattr("omos.store.health._WRITE_EVERY_SECONDS", 0)
    check_refused_during(locked(), client, monkeypatch)


def test_connections_that_died_in_the_pool_cost_no_request(postgres, postgres_client):
    newcomer = Newcomer.start(postgres_client)
    with stopped(postgres):
        pass

    assert newcomer.send(PLAIN_EMERGENCY).status_code == 202


def test_the_numbers_come_while_a_request_hangs_and_its_work_is_not_lost(product, monkeypatch):
    released, examine = threading.Event(), conversation.examine

    def hang(*arguments, **options):
        released.wait()
        return examine(*arguments, **options)

    newcomer = Newcomer.start(product.client)
    monkeypatch.setattr(conversation, "examine", hang)
    monkeypatch.setattr("omos.gateway.integreat.app_chat.examine", hang)
    with hurried(monkeypatch, last_chance_seconds=0.1), ExitStack() as cleanup:
        cleanup.callback(released.set)
        refusal = newcomer.send(PLAIN_EMERGENCY, client_id="one")
        to_the_app = product.client.post(APP_CHAT, data={"message": PLAIN_EMERGENCY})

    assert (refusal.status_code, refusal.json()["code"]) == (503, "too_slow")
    assert "OMoS-Reply" in refusal.headers
    assert "110" in numbers(refusal) & numbers(to_the_app)
    assert to_the_app.headers["Access-Control-Allow-Origin"] == "*"
    assert eventually(newcomer.outcomes) == ["emergency"]
    assert newcomer.send(PLAIN_EMERGENCY, client_id="one").json()["sequence"] == 1


def test_neither_a_slow_upload_nor_a_live_stream_runs_out_of_time(product, monkeypatch):
    def slowly():
        yield b'{"text": '
        threading.Event().wait(1.5)
        yield b'"Hallo"}'

    newcomer = Newcomer.start(product.client)
    headers = newcomer.headers | {"Content-Type": "application/json"}
    with (
        hurried(monkeypatch, last_chance_seconds=1),
        product.client.stream("GET", "/api/v1/conversation/events", headers=headers) as stream,
    ):
        changes = (line for line in stream.iter_lines() if line == "event: changed")
        next(changes)
        sent = product.client.post(
            "/api/v1/conversation/messages", content=slowly(), headers=headers
        )
        next(changes)

    assert sent.status_code == 202
    assert "Content-Encoding" not in stream.headers


@pytest.mark.parametrize(("characters", "status"), [(4_001, 422), (300_000, 413)])
def test_a_refusal_for_length_carries_the_numbers(client, newcomer, characters, status):
    refusal = newcomer.send("a" * characters)
    to_the_app = client.post(APP_CHAT, data={"message": "a" * characters})

    assert refusal.status_code == status
    assert "112" in numbers(refusal) & numbers(to_the_app)
    assert numbers(newcomer.send(" ")) == set()


def check_told_the_truth(client, refusal, cause):
    assert (refusal.status_code, "110" in numbers(refusal)) == (503, True)
    assert cause in refusal.json()["message"]
    assert "technischen" in refusal.json()["notice"]
    readiness, metrics = client.get("/readyz"), client.get("/metrics").text
    assert (readiness.status_code, cause in readiness.json()["cause"]) == (503, True)
    assert "omos_database_up 0.0" in metrics
    assert "omos_database_unwritable 1.0" in metrics


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_full_disk_is_named_everywhere_until_there_is_room(database, client, newcomer):
    def allow_no_growth(connection, _record):
        # SQLite's own limit, which it reports as it does a full disk.
        connection.execute("PRAGMA max_page_count = 1")

    assert client.get("/readyz").is_success
    database.engine.dispose()
    event.listen(type(database.engine.pool), "connect", allow_no_growth)
    try:
        sends = (newcomer.send(f"{ANSWERED} " * 100) for _ in range(15))
        check_told_the_truth(client, next(each for each in sends if each.is_error), "disk is full")
        findings = [each for part, each in examine_installation(None) if part == "database"]
    finally:
        event.remove(type(database.engine.pool), "connect", allow_no_growth)
        database.engine.dispose()

    assert [(severity, "disk is full" in text) for severity, text in findings] == [
        (Severity.FAULT, True)
    ]
    assert client.get("/readyz").is_success
    assert "omos_database_unwritable 0.0" in client.get("/metrics").text


def test_a_read_only_postgresql_is_no_healthy_one(postgres, postgres_client):
    def set_read_only(value):
        postgres.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        with stopped(postgres):
            pass

    newcomer = Newcomer.start(postgres_client)
    set_read_only("on")
    try:
        check_told_the_truth(postgres_client, newcomer.send(ANSWERED), "read-only")
    finally:
        set_read_only("off")
