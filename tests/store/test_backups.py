import itertools
import shutil
import sqlite3
import stat
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import delete, insert, select, text

from omos.chat.devices import conversation_for
from omos.domain import InputError
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.store import restoration, table_copies
from omos.store.backups import back_up
from omos.store.conversations import Author, UnsavedMessage, append_message, create_conversation
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.schema import (
    NewerDatabaseError,
    all_tables,
    latest_revision,
    migrate,
    revision_of,
)
from omos.store.tables.conversations import conversations
from tests.support.chat import add_account, counselor_says
from tests.support.servers import postgres_database
from tests.support.stages import ANSWERED, GUIDES, PLAIN_EMERGENCY, REGION, UNANSWERED

# What differs in a database that has no record of the time after the backup.
DISTRUSTED = ("installation", "accounts")


@pytest.fixture
def new_database(tmp_path):
    """Makes databases that have never been used."""
    numbers = itertools.count()
    with ExitStack() as stack:

        def make(kind):
            url = f"sqlite:///{tmp_path}/new-{next(numbers)}.db"
            if kind == "postgresql":
                url = stack.enter_context(postgres_database(migrated=False))
            engine = open_engine(url)
            stack.callback(engine.dispose)
            return Database(engine)

        yield make


@pytest.fixture
def file(tmp_path):
    return tmp_path / "Sicherung #1 ü?.db"


@pytest.fixture
def in_use(database, newcomer, work):
    for question in (ANSWERED, UNANSWERED, PLAIN_EMERGENCY, "أين أتعلم الألمانية؟ 🙂"):
        newcomer.send(question)
    work()
    newcomer.send(ANSWERED)
    counselor_says(database, newcomer.case(database), add_account(database), "Guten Tag")
    with database.writing() as db:
        store_guide(db, pack(GUIDES[REGION]), Source.FILES)
        deleted = create_conversation(db, REGION, None)
        db.execute(delete(conversations).where(conversations.c.id == deleted.id))
    return database


def restore(file, database, *, replace):
    return restoration.restore(file, database, replace=replace, keep_in=file.parent / "kept").rows


def contents(database, but=()):
    with database.reading() as db:
        return {
            name: db.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in all_tables().tables.items()
            if not name.startswith("rate_") and name not in but
        }


@pytest.mark.parametrize("target_kind", ["sqlite", "postgresql"])
def test_a_backup_restores_every_row_to_either_database(in_use, new_database, file, target_kind):
    target = new_database(target_kind)

    written = back_up(in_use, file)
    restored = restore(file, target, replace=False)

    assert contents(target, DISTRUSTED) == contents(in_use, DISTRUSTED)
    assert written == restored == sum(map(len, contents(in_use).values()))
    with target.writing() as db:
        # The second id belonged to a conversation that was deleted.
        assert create_conversation(db, REGION, None).id == 3
        append_message(db, 1, UnsavedMessage(author=Author.NEWCOMER, text="Danke"))
        assert db.scalar(text("SELECT count(reply) FROM messages WHERE author != 'bot'")) == 0


def test_a_backup_is_one_private_file(in_use, tmp_path):
    (folder := tmp_path / "backups").mkdir()

    back_up(in_use, folder / "omos.db")

    assert [stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()] == [0o600]


def test_a_backup_shows_one_moment_of_a_busy_database(in_use, new_database, file, monkeypatch):
    before = contents(in_use, DISTRUSTED)

    def write_meanwhile(table):
        with in_use.writing() as db:
            started = create_conversation(db, REGION, None)
            append_message(db, started.id, UnsavedMessage(author=Author.NEWCOMER, text="Hallo"))
        return insert(table)

    with monkeypatch.context() as patch:
        patch.setattr(table_copies, "insert", write_meanwhile)
        back_up(in_use, file)
    restore(file, target := new_database("sqlite"), replace=False)

    assert contents(target, DISTRUSTED) == before != contents(in_use, DISTRUSTED)


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_the_file_of_omos_serve_moves_to_postgresql(in_use, newcomer, new_database, tmp_path):
    target = new_database("postgresql")
    with pytest.raises(InputError, match="in use"):
        restore(tmp_path / "omos.db", target, replace=False)
    # As a server leaves it that was killed.
    (stopped := tmp_path / "stopped").mkdir()
    for name in ("omos.db", "omos.db-wal"):
        assert shutil.copy(tmp_path / name, stopped / name).stat().st_size

    restore(stopped / "omos.db", target, replace=False)

    assert contents(target) == contents(in_use)
    with target.reading() as db:
        assert conversation_for(db, newcomer.token).region == REGION


def test_an_earlier_version_is_backed_up_as_it_is(database_kind, new_database, file):
    earlier, target = new_database(database_kind), new_database(database_kind)
    migrate(earlier, "0001")
    with earlier.writing() as db:
        db.execute(text("INSERT INTO rate_counters VALUES ('key', 7, '2026-01-01 00:00:00')"))
        db.execute(text("INSERT INTO region_settings VALUES ('stadt', '{}')"))

    back_up(earlier, file)
    restore(file, target, replace=False)

    with earlier.reading() as old, target.reading() as new:
        assert (revision_of(old), revision_of(new)) == ("0001", latest_revision())
        assert new.scalar(text("SELECT region FROM region_settings")) == "stadt"
    assert b"2026-01-01" not in file.read_bytes()


def test_nothing_is_overwritten_unasked(in_use, newcomer, file):
    back_up(in_use, file)
    backed_up, saved = contents(in_use), file.read_bytes()
    newcomer.send(ANSWERED)
    later = contents(in_use)

    with pytest.raises(InputError, match="exists"):
        back_up(in_use, file)
    with pytest.raises(InputError, match="--replace"):
        restore(file, in_use, replace=False)
    assert contents(in_use) == later

    restore(file, in_use, replace=True)
    assert (contents(in_use), file.read_bytes()) == (backed_up, saved)


def change(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda file: file.unlink(), "no file"),
        (lambda file: file.write_bytes(b""), "no complete backup"),
        (lambda file: file.write_text("Einkaufsliste\n" * 100), "no complete backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "no complete backup"),
        (lambda file: change(file, "INSERT INTO alembic_version VALUES ('later')"), "newer"),
        (lambda file: change(file, "DELETE FROM conversations"), "left as it was"),
    ],
    ids=["missing", "empty", "text", "cut off", "newer", "inconsistent"],
)
def test_a_bad_backup_is_refused_and_costs_nothing(in_use, file, spoil, problem):
    before = contents(in_use)
    back_up(in_use, file)
    spoil(file)

    with pytest.raises(InputError, match=problem):
        restore(file, in_use, replace=True)

    assert contents(in_use) == before


def test_a_database_from_a_newer_version_is_left_alone_by_everything(in_use, file, tmp_path):
    back_up(in_use, file)
    with in_use.writing() as db:
        db.execute(text("INSERT INTO alembic_version VALUES ('later')"))
    before = contents(in_use)

    for attempt in (
        lambda: migrate(in_use),
        lambda: back_up(in_use, tmp_path / "second.db"),
        lambda: restore(file, in_use, replace=True),
    ):
        with pytest.raises(NewerDatabaseError):
            attempt()

    assert contents(in_use) == before
    assert not (tmp_path / "second.db").exists()
