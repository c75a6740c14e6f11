import logging
import shutil
import tracemalloc
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from sqlalchemy import func, select

from omos.chat import uploads
from omos.chat.devices import conversation_for
from omos.chat.retention import delete_on_request, enforce_retention
from omos.counselor_handoff import desk
from omos.letters.admission import MAX_BYTES
from omos.regions.export import export_region
from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.store.attachments import UnsavedFile
from omos.store.backups import back_up, opened_file
from omos.store.conversations import Author, UnsavedMessage
from omos.store.restoration import restore
from omos.store.table_copies import copy_rows, delete_rows
from omos.store.tables.attachments import attachment_parts, attachments
from omos.store.tables.conversations import conversations
from tests.support.attachments import (
    CAMERA,
    LETTER,
    files_cleaned_once,  # noqa: F401
    photo,
    send_files,
    upload,
)
from tests.support.chat import API, Newcomer, add_account
from tests.support.office_files import LOCKED, pdf
from tests.support.stages import PLAIN_EMERGENCY, REGION

RETENTION = timedelta(days=90)
on_sqlite = pytest.mark.parametrize("database_kind", ["sqlite"])


def count(database, table=attachments):
    with database.reading() as db:
        return db.scalar(select(func.count()).select_from(table))


def on_disk(database):
    path = Path(database.engine.url.database)
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def set_region(database, **values):
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(**values))


def fill(database, newcomer, files, megabytes):
    size_bytes = megabytes * 2**20
    file = UnsavedFile(
        name=None,
        media_type="application/pdf",
        pages=1,
        size_bytes=size_bytes,
        parts={"file": bytes(size_bytes)},
    )
    with database.writing() as db:
        for number in range(files):
            uploads.keep_upload(db, conversation_for(db, newcomer.token).id, str(number), file)


def test_files_are_stored_once_and_come_back_in_the_order_named(newcomer, database):
    first, again = (upload(newcomer, LETTER, "a", "Brief.PDF") for _ in range(2))
    upload(newcomer, photo(), "b")
    sent, resent = (newcomer.send("", uploads=["b", "a"], client_id="m") for _ in range(2))

    assert (first.status_code, first.json()) == (201, again.json())
    assert (sent.status_code, sent.json()) == (202, resent.json())
    (message,) = newcomer.read()["messages"]
    shown = [(each["media_type"], each["pages"], each["name"]) for each in message["attachments"]]
    assert shown == [("image/jpeg", 1, None), ("application/pdf", 2, "Brief.pdf")]
    assert count(database) == 2
    assert newcomer.send("", uploads=["a"], client_id="m").status_code == 409
    assert newcomer.send("", uploads=["a"]).json()["code"] == "upload_gone"
    assert newcomer.send("").status_code == 422


def test_a_file_is_served_only_to_its_conversation_and_never_as_a_page(client, newcomer):
    file_id = upload(newcomer, LETTER, "a", '../<b>"\u202e\r\nÄ.html').json()["id"]
    path = f"/attachments/{file_id}"
    assert newcomer.request("GET", path).status_code == 404
    newcomer.send("", uploads=["a"])

    file, page = newcomer.request("GET", path), newcomer.request("GET", f"{path}/pages/2")
    small = newcomer.request("GET", f"{path}/pages/2?small=true")

    assert file.content == LETTER
    disposition = "attachment; filename*=UTF-8''%3Cb%3E%22%C3%84.html.pdf"
    assert file.headers["Content-Disposition"] == disposition
    assert Image.open(BytesIO(small.content)).height < Image.open(BytesIO(page.content)).height
    for headers in (file.headers, page.headers):
        assert headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert headers["Cache-Control"] == "no-store"
    assert newcomer.request("GET", f"{path}/pages/3").status_code == 404
    stranger = Newcomer.start(client)
    for address in (path, f"{path}/pages/1"):
        assert stranger.request("GET", address).status_code == 404
        assert client.get(f"{API}/conversation{address}").status_code == 401


@on_sqlite
def test_a_photos_metadata_is_never_stored_and_its_bytes_go_with_the_chat(
    newcomer, database, caplog
):
    caplog.set_level(logging.DEBUG, "omos")
    (file,) = send_files(newcomer, photo(), name="Asylbescheid.heic").json()["attachments"]
    served = newcomer.request("GET", f"/attachments/{file['id']}").content
    traces = [served[1000:1040], served[-60:-20], b"Asylbescheid"]

    assert Image.open(BytesIO(photo())).getexif()
    assert not Image.open(BytesIO(served)).getexif()
    assert CAMERA.encode() not in on_disk(database)
    assert all(trace in on_disk(database) for trace in traces)
    newcomer.request("DELETE").raise_for_status()
    assert not any(trace in on_disk(database) for trace in traces)
    assert "Asylbescheid" not in caplog.text


def test_an_unsent_file_goes_on_request_or_after_two_hours(newcomer, database, clock):
    for upload_id in "abc":
        upload(newcomer, photo(), upload_id)
    newcomer.send("", uploads=["a"])
    for upload_id in "ab":
        assert newcomer.request("DELETE", f"/uploads/{upload_id}").status_code == 204

    clock.advance(hours=2, seconds=-1)
    enforce_retention(database, RETENTION)
    assert count(database) == 2
    clock.advance(seconds=1)
    enforce_retention(database, RETENTION)

    assert (count(database), count(database, attachment_parts)) == (1, 2)
    assert newcomer.send("Bitte", uploads=["c"]).status_code == 404
    assert newcomer.send(PLAIN_EMERGENCY, uploads=["c"]).status_code == 202


@on_sqlite
@pytest.mark.parametrize(
    ("make", "status", "code", "notice"),
    [
        (lambda: bytes(MAX_BYTES + 1), 413, "file_too_large", "Максимум: 15 MB."),
        (lambda: iter([bytes(MAX_BYTES), b"x"]), 413, "file_too_large", "Максимум: 15 MB."),
        (lambda: b"<svg onload='alert(1)'/>", 422, "file_unsupported", "лише фото та PDF"),
        (lambda: b"", 422, "file_empty", "порожній"),
        (lambda: pdf(b"", trailer=LOCKED), 422, "file_encrypted", "паролем"),
    ],
)
def test_a_refusal_names_its_cause_in_the_senders_language(
    client, database, make, status, code, notice
):
    refusal = upload(Newcomer.start(client, language="uk"), make())

    assert (refusal.status_code, refusal.json()["code"]) == (status, code)
    assert notice in refusal.json()["notice"]
    assert count(database) == 0


@on_sqlite
def test_what_can_be_refused_unseen_is_refused_before_the_body_is_read(client, newcomer, database):
    def body():
        raise AssertionError
        yield

    assert upload(Newcomer(client, "no token"), body()).status_code == 401
    set_region(database, attachments=False)
    assert upload(newcomer, body()).json()["code"] == "attachments_off"
    assert client.get(f"{API}/regions/{REGION}").json()["attachments"] is None
    set_region(database, requires_consent=True, privacy_url="https://example.org/")
    assert upload(newcomer, body()).json()["code"] == "consent_required"
    assert upload(newcomer, photo(), accepts_privacy_notice=True).status_code == 201
    fill(database, newcomer, 59, megabytes=0)
    assert upload(newcomer, body()).json()["code"] == "too_many_files"


@on_sqlite
def test_a_message_has_at_most_twenty_pages(newcomer):
    refusal = send_files(newcomer, *[LETTER] * 10, photo())

    assert refusal.json()["notice"] == "Es sind zu viele Seiten. Die Grenze liegt bei 20."
    assert send_files(newcomer, *[LETTER] * 10).status_code == 202


@on_sqlite
def test_refused_files_count_against_a_limit_that_leaves_messages_alone(client, backend, newcomer):
    settings = backend.settings.model_copy(update={"address_requests_per_minute": 3})
    client.app.state.backend = replace(backend, settings=settings)

    replies = [upload(newcomer, b"<html>") for _ in range(4)]

    assert [each.status_code for each in replies] == [422, 422, 422, 429]
    assert "112" in {each["number"] for each in replies[-1].json()["emergency_numbers"]}
    assert newcomer.send("Hallo").status_code == 202


def test_a_counselors_file_is_hidden_until_it_is_sent(newcomer, database):
    newcomer.send(PLAIN_EMERGENCY)
    case, ada = newcomer.case(database), add_account(database)
    prepared = uploads.prepare_file(LETTER, "Antrag.pdf")
    with database.writing() as db:
        file = uploads.keep_upload(db, case.conversation_id, "a", prepared, account_id=ada.id)

    newcomer.request("DELETE", "/uploads/a")
    assert newcomer.send("", uploads=["a"]).status_code == 404
    assert upload(newcomer, photo(), "a").status_code == 409
    assert newcomer.request("GET", f"/attachments/{file.id}").status_code == 404
    with database.writing() as db:
        desk.send_reply(db, case.id, ada, UnsavedMessage(author=Author.COUNSELOR), ["a"])

    assert newcomer.read()["messages"][-1]["attachments"][0]["name"] == "Antrag.pdf"
    assert newcomer.request("GET", f"/attachments/{file.id}").content == LETTER


def test_download_export_and_backup_hold_the_files(newcomer, database, tmp_path):
    (file,) = send_files(newcomer, LETTER, name="Brief.pdf").json()["attachments"]
    export = BytesIO()

    download = ZipFile(BytesIO(newcomer.request("GET", "/download?with_files=true").content))
    export_region(database, None, REGION, export)
    back_up(database, tmp_path / "backup.db")
    restore(tmp_path / "backup.db", database, replace=True, keep_in=tmp_path)

    assert download.read("01-Brief.pdf") == LETTER
    assert "[Brief.pdf]" in download.read("chat.txt").decode()
    assert ZipFile(export).read("attachment_parts/1-content.pdf") == LETTER
    assert newcomer.request("GET", f"/attachments/{file['id']}").content == LETTER


@on_sqlite
def test_backup_and_export_hold_few_files_in_memory(newcomer, database, migrated_file, tmp_path):
    fill(database, newcomer, 20, megabytes=1)
    empty = shutil.copy(migrated_file, tmp_path / "copy.db")
    tracemalloc.start()
    try:
        with database.snapshot() as source, opened_file(empty) as copy, copy.writing() as target:
            delete_rows(target)
            copy_rows(source, target)
        with (tmp_path / "export.zip").open("wb") as file:
            export_region(database, None, REGION, file)
        _, most_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert most_bytes < 12 * 2**20


@on_sqlite
def test_conversations_with_many_bytes_are_deleted_one_at_a_time(client, database, monkeypatch):
    monkeypatch.setattr("omos.chat.retention._BATCH_BYTES", 2**20)
    for megabytes in (0, 1, 1):
        fill(database, Newcomer.start(client), 1, megabytes)

    with database.writing() as db:
        batches = [delete_on_request(db, conversations.c.region == REGION) for _ in range(3)]

    assert batches == [2, 1, 0]
