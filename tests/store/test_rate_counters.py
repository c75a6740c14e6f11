import hashlib
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from omos.gateway.inbox.submissions import Submission
from omos.store import rate_limits
from omos.store.backups import back_up
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.rate_limits import RateLimit
from omos.store.schema import migrate
from omos.store.tables.rate_limits import rate_counter_key, rate_counters
from tests.support.servers import postgres_database

LIMIT = RateLimit("address", 5, timedelta(minutes=1))
ADDRESS = "203.0.113.7"


def hashes_after_a_use(database):
    with database.writing() as db:
        LIMIT.spend(db, ADDRESS)
        return set(db.scalars(select(rate_counters.c.key_hash)))


def test_an_address_cannot_be_found_by_trying_and_is_in_no_backup(database, tmp_path):
    (stored,) = hashes_after_a_use(database)
    with database.reading() as db:
        secret = db.scalar(select(rate_counter_key.c.secret))

    back_up(database, file := tmp_path / "backup.db")

    assert stored != hashlib.sha256(f"address:{ADDRESS}".encode()).hexdigest()
    assert [value for value in (stored, secret) if value.encode() in file.read_bytes()] == []


def test_the_hash_depends_on_something_outside_the_database(database, monkeypatch):
    hashes_after_a_use(database)
    monkeypatch.setattr(rate_limits, "_key_of_this_process", b"another process")
    if database.engine.name == "postgresql":
        assert len(hashes_after_a_use(database)) == 1, "replicas must share their counters"
        monkeypatch.setattr(database.engine, "url", database.engine.url.set(password="another"))

    assert len(hashes_after_a_use(database)) == 2


def test_a_form_that_was_sent_is_still_known_after_a_restart(database, monkeypatch):
    submission = Submission("token", "")
    for key, is_new in ((b"before", True), (b"after", False)):
        monkeypatch.setattr(rate_limits, "_key_of_this_process", key)
        with database.writing() as db:
            assert submission.is_new(db) == is_new


@pytest.fixture
def earlier(database_kind, tmp_path):
    with postgres_database(migrated=False) as url:
        engine = open_engine(f"sqlite:///{tmp_path}/old.db" if database_kind == "sqlite" else url)
        migrate(Database(engine), "0006")
        yield Database(engine)
        engine.dispose()


def test_an_upgrade_drops_the_old_counters_and_holds_no_old_conversation_longer(earlier):
    moment = "'2026-01-01 00:00:00'"
    with earlier.writing() as db:
        db.execute(text(f"INSERT INTO rate_counters VALUES ('hash', 7, {moment})"))
        db.execute(text(f"INSERT INTO conversations VALUES (1, 'a', 'de', 0, {moment}, {moment})"))

    migrate(earlier)

    with earlier.reading() as db:
        assert db.execute(select(rate_counters)).all() == []
        assert db.scalars(text("SELECT NOT may_be_held FROM conversations")).all() == [True]
