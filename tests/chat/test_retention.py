import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import insert, select, update

from omos.chat.consent import record_consent
from omos.chat.devices import conversation_for
from omos.chat.mail_requests import request_mails
from omos.chat.retention import enforce_retention
from omos.deadlines import deadline
from omos.monitoring.logs import JsonFormatter
from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.store.retention_period import keep_promised_period
from omos.store.schema import all_tables
from omos.store.tables.conversations import conversations
from omos.store.tables.decisions import answer_reviews
from tests.support.attachments import LETTER, files_cleaned_once, send_files  # noqa: F401
from tests.support.chat import Newcomer, add_account, counselor_says
from tests.support.desk import Staff
from tests.support.stages import ANSWERED, PLAIN_EMERGENCY, REGION, UNANSWERED

MARKER = "Zwergflusspferd"
RETENTION = timedelta(days=90)
NO_TEXT = {"installation", "rate_counter_key", "revocations"}


def marked_files(database):
    """Among an SQLite database and its write-ahead log. PostgreSQL promises no overwriting."""
    if database.engine.name != "sqlite":
        return []
    path = Path(database.engine.url.database)
    files = sorted(path.parent.glob(f"{path.name}*"))
    return [file.name for file in files if MARKER.encode() in file.read_bytes()]


def marked_tables(database):
    tables = rows_by_table(database).items()
    return {name for name, rows in tables if MARKER in str([tuple(row) for row in rows])}


def rows_by_table(database):
    with database.reading() as db:
        tables = all_tables().tables.values()
        return {table.name: rows for table in tables if (rows := db.execute(select(table)).all())}


def tables_of_a_conversation():
    """Those whose rows are deleted with it. A new one fails the test until that fills it."""
    names = {"conversations"}
    for table in all_tables().sorted_tables:
        parents = {key.column.table.name for key in table.foreign_keys if key.ondelete == "CASCADE"}
        if parents & names:
            names.add(table.name)
    return names


def leave_the_marker_everywhere(client, work, database, stages):
    with database.writing() as db:
        settings = RegionSettings(notify_webhook=True, privacy_url="https://example.org/")
        save_region_settings(db, REGION, settings)
    newcomer = Newcomer.start(client, language="en")
    newcomer.send(f"{MARKER} " * 200)
    work()
    # Moves the first message from the write-ahead log into the file, so that both hold some.
    database.erase_deleted()

    def fail(question):
        raise RuntimeError(question.text)

    stages.before["translate"] = fail
    newcomer.send(f"What is a {MARKER}?")
    work()
    send_files(newcomer, LETTER + f"%{MARKER}".encode(), name=MARKER).raise_for_status()
    newcomer.request("POST", "/transfer").raise_for_status()
    newcomer.request("POST", "/return-code").raise_for_status()
    with database.writing() as db:
        request_mails(db, conversation_for(db, newcomer.token).id, f"{MARKER}@example.org", "")
        record_consent(db, conversation_for(db, newcomer.token))
        keep_promised_period(db, REGION, RETENTION.days)
        db.execute(insert(answer_reviews).values(message_id=2, note=MARKER))
    counselor, case = Staff.signed_in(client), newcomer.case(database)
    counselor_says(database, case, counselor.account, f"A {MARKER}.", german=f"Ein {MARKER}.")
    meeting = {"day": "2026-04-01", "time": "10:00", "place": MARKER, "bring": MARKER}
    counselor.post(f"/cases/{case.id}/appointment/send", **meeting)
    counselor.post(f"/cases/{case.id}/notes", note=MARKER)
    counselor.post(f"/cases/{case.id}/draft", text=MARKER)
    counselor.post(f"/answers/from/{case.id}", question=MARKER, answer=MARKER, source=MARKER)
    return newcomer


@pytest.mark.parametrize("way", ["deletion", "expiry"])
def test_nothing_of_a_conversation_is_left(client, work, database, stages, clock, caplog, way):
    caplog.set_level(logging.DEBUG, "omos")
    caplog.handler.setFormatter(JsonFormatter())
    newcomer = leave_the_marker_everywhere(client, work, database, stages)
    assert tables_of_a_conversation() <= rows_by_table(database).keys()
    with_text = {"messages", "jobs", "notes", "drafts", "appointments", "reviewed_answers"}
    with_files = {"attachments", "attachment_parts"}
    assert marked_tables(database) == {*with_text, *with_files, "mail_requests", "answer_reviews"}
    if database.engine.name == "sqlite":
        assert marked_files(database) == ["omos.db", "omos.db-wal"]

    if way == "deletion":
        assert newcomer.request("DELETE").status_code == 204
    else:
        clock.advance(days=120)
        enforce_retention(database, RETENTION)

    assert not marked_tables(database)
    assert not marked_files(database)
    assert "RuntimeError" in caplog.text
    assert MARKER not in caplog.text
    assert newcomer.request("GET").status_code == 401
    staffs = {"accounts", "sign_ins", "audit_trail", "rate_counters", "region_settings"}
    left = rows_by_table(database)
    assert {(row.measure, row.amount) for row in left.pop("yearly_counts")} == {
        (measure, 1) for measure in ("month", "language", "result", "wait", "appointment")
    }
    assert left.keys() <= staffs | {"deliveries"} | NO_TEXT


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_erasure_waits_for_a_backup_and_no_writer_waits_for_erasure(client, newcomer, database):
    newcomer.send(MARKER)
    with database.snapshot() as backup, ThreadPoolExecutor() as pool:
        backup.execute(select(conversations)).all()
        deletion = pool.submit(newcomer.request, "DELETE")
        while not deletion.done():
            with deadline(2), database.writing() as db:
                save_region_settings(db, REGION, RegionSettings())
        assert deletion.result().status_code == 204
        assert not database.finish_erasure()
        assert marked_files(database)

    assert database.finish_erasure()
    assert not marked_files(database)


def test_a_running_job_cannot_bring_a_deleted_conversation_back(newcomer, work, database, stages):
    stages.before["translate"] = lambda question: newcomer.request("DELETE")
    newcomer.send(MARKER)

    work()

    assert not marked_tables(database)
    assert not marked_files(database)


def test_expiry_counts_from_the_last_message(newcomer, database, clock):
    clock.advance(days=10)
    newcomer.send(ANSWERED)

    clock.advance(days=90, seconds=-1)
    assert enforce_retention(database, RETENTION) == 0
    clock.advance(seconds=1)
    assert enforce_retention(database, RETENTION) == 1


def days_until_deleted(database, clock):
    for days in range(1, 400):
        clock.advance(days=1)
        if days >= 89 and enforce_retention(database, RETENTION):
            return days
    return None


@pytest.mark.parametrize(
    ("text", "is_open", "was_told", "days"),
    [
        (UNANSWERED, True, True, 120),
        (PLAIN_EMERGENCY, True, True, 120),
        (UNANSWERED, False, True, 90),
        (UNANSWERED, True, False, 90),
    ],
)
def test_an_open_case_adds_thirty_days_if_the_notice_said_so(
    newcomer, work, database, clock, text, is_open, was_told, days
):
    newcomer.send(text)
    work()
    if not is_open:
        newcomer.request("DELETE", "/handoff").raise_for_status()
    if not was_told:
        with database.writing() as db:
            db.execute(update(conversations).values(may_be_held=False))

    assert days_until_deleted(database, clock) == days


@pytest.mark.parametrize(("reply", "days"), [(None, 131), ("accept", 131), ("decline", 120)])
def test_an_appointment_holds_until_it_is_past(
    client, newcomer, work, database, clock, reply, days
):
    newcomer.send(UNANSWERED)
    work()
    day = (clock.time + timedelta(days=130)).date().isoformat()
    path = f"/cases/{newcomer.case(database).id}/appointment/send"
    Staff.signed_in(client).post(path, day=day, time="15:00", place="Rathaus")
    (proposal,) = (each for each in newcomer.read()["messages"] if each["appointment"])
    if reply:
        newcomer.request("POST", f"/appointments/{proposal['sequence']}/{reply}").raise_for_status()

    assert days_until_deleted(database, clock) == days


def test_the_staffs_traces_expire_too(client, database, clock):
    admin, leaver = Staff.signed_in(client, "Alma", "admin"), add_account(database)
    admin.post(f"/accounts/{admin.account.id}/link")
    admin.post(f"/accounts/{leaver.id}/access", active="false")

    clock.advance(days=89)
    enforce_retention(database, RETENTION)
    assert rows_by_table(database).keys() - NO_TEXT == {"accounts", "audit_trail"}
    assert len(rows_by_table(database)["accounts"]) == 2
    clock.advance(days=2)
    enforce_retention(database, RETENTION)

    assert rows_by_table(database).keys() - NO_TEXT == {"accounts"}
    assert [row.name for row in rows_by_table(database)["accounts"]] == ["Alma"]


def test_the_privacy_page_names_every_table():
    page = (Path(__file__).parents[2] / "docs" / "privacy.md").read_text(encoding="utf-8")

    assert [name for name in all_tables().tables if f"`{name}`" not in page] == []
