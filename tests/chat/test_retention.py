import logging
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select

from omos.chat.retention import enforce_retention
from omos.logs import JsonFormatter
from omos.store.schema import all_tables
from tests.support.chat import Newcomer, add_account, counselor_says
from tests.support.stages import ANSWERED

MARKER = "Zwergflusspferd"
RETENTION = timedelta(days=90)


def stored_bytes(database):
    path = Path(database.engine.url.database)
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


@pytest.mark.parametrize("way", ["deletion", "expiry"])
def test_nothing_of_a_conversation_is_left(client, work, database, stages, clock, caplog, way):
    caplog.set_level(logging.DEBUG, "omos")
    caplog.handler.setFormatter(JsonFormatter())
    newcomer = Newcomer.start(client, language="en")
    newcomer.send(f"{MARKER} " * 200)
    work()
    counselor_says(database, newcomer.case(database), add_account(database), MARKER)

    def fail(question):
        raise RuntimeError(question.text)

    stages.before["translate"] = fail
    newcomer.send(f"What is a {MARKER}?")
    work()
    assert MARKER.encode() in stored_bytes(database)

    if way == "deletion":
        assert newcomer.request("DELETE").status_code == 204
    else:
        clock.advance(days=90)
        enforce_retention(database, RETENTION)

    assert MARKER.encode() not in stored_bytes(database)
    assert "RuntimeError" in caplog.text
    assert MARKER not in caplog.text
    assert newcomer.request("GET").status_code == 401
    with database.reading() as db:
        tables = all_tables().tables.values()
        filled = {t.name for t in tables if db.scalar(select(func.count()).select_from(t))}
    assert filled <= {"accounts", "audit_trail", "rate_counters"}


def test_a_running_job_cannot_bring_a_deleted_conversation_back(newcomer, work, database, stages):
    stages.before["translate"] = lambda question: newcomer.request("DELETE")
    newcomer.send(MARKER)

    work()

    assert MARKER.encode() not in stored_bytes(database)


def test_expiry_counts_from_the_last_message(newcomer, database, clock):
    clock.advance(days=10)
    newcomer.send(ANSWERED)

    clock.advance(days=90, seconds=-1)
    assert enforce_retention(database, RETENTION) == 0
    clock.advance(seconds=1)
    assert enforce_retention(database, RETENTION) == 1
