import stat
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from omos.chat.stages import READ, TRIAGE
from omos.counselor_handoff.cases import latest_case
from omos.domain import InputError, OmosError
from omos.jobs.job_queue import claim_next, enqueue
from omos.store import migrations
from omos.store.conversations import create_conversation
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.schema import NewerDatabaseError, all_tables, migrate


def test_the_migrations_make_the_tables(database):
    with database.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), all_tables()) == []


def test_the_migrations_are_one_chain_in_the_order_of_their_file_names():
    scripts = ScriptDirectory(Path(migrations.__file__).parent).walk_revisions()
    links = sorted(
        (Path(each.path).name[:4], each.revision, each.down_revision) for each in scripts
    )

    numbers = [f"{number:04}" for number in range(1, len(links) + 1)]
    assert links == list(zip(numbers, numbers, [None, *numbers[:-1]], strict=True))


def test_a_database_from_a_newer_version_is_refused_untouched(tmp_path):
    path = tmp_path / "newer.db"
    database = Database(open_engine(f"sqlite:///{path}"))
    migrate(database)
    with database.writing() as db:
        db.execute(text("INSERT INTO alembic_version VALUES ('from the future')"))
    database.engine.dispose()
    before = path.read_bytes()

    with pytest.raises(NewerDatabaseError, match="upgrade OMoS"):
        migrate(database)

    database.engine.dispose()
    assert path.read_bytes() == before


def test_only_the_owner_can_read_the_files(tmp_path):
    folder = tmp_path / "data"
    migrate(Database(open_engine(f"sqlite:///{folder}/omos.db")))

    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}

    assert modes == {"data": 0o700, "omos.db": 0o600, "omos.db-wal": 0o600, "omos.db-shm": 0o600}


def test_a_file_that_is_no_database_is_named(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("Einkaufsliste\n" * 100)

    with pytest.raises(OmosError, match=r"notes\.db cannot be opened"):
        migrate(Database(open_engine(f"sqlite:///{path}")))


@pytest.mark.parametrize("url", ["nonsense", "mysql://u:secret@127.0.0.1/x", "sqlite://"])
def test_an_unusable_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="OMOS_DATABASE_URL") as refusal:
        open_engine(url)

    assert url not in str(refusal.value).replace("sqlite:///FILE", "")


def test_errors_do_not_quote_parameters(database):
    with pytest.raises(IntegrityError) as error, database.writing() as db:
        create_conversation(db, None, "a-secret")

    assert "parameters hidden" in str(error.value)


def test_a_case_of_an_earlier_version_keeps_its_priority(tmp_path):
    database = Database(open_engine(f"sqlite:///{tmp_path}/earlier.db"))
    migrate(database, "0006")
    with database.writing() as db:
        moment = "'2026-03-02 09:00:00'"
        db.execute(text(f"INSERT INTO conversations VALUES (1, 'a', 'de', 0, {moment}, {moment})"))
        db.execute(
            text(
                "INSERT INTO cases (conversation_id, region, language, state, reason, urgent, "
                f"opened_at) VALUES (1, 'a', 'de', 'waiting', 'emergency', 1, {moment})"
            )
        )

    migrate(database)

    with database.reading() as db:
        assert latest_case(db, 1).priority == "urgent"
    database.engine.dispose()


def test_a_question_that_an_earlier_version_left_half_done_begins_anew(tmp_path):
    database = Database(open_engine(f"sqlite:///{tmp_path}/earlier.db"))
    migrate(database, "0006")
    with database.writing() as db:
        enqueue(db, READ, '{"question": {}}')

    migrate(database)

    with database.writing() as db:
        assert claim_next(db, TRIAGE.service, [TRIAGE.name])
    database.engine.dispose()
