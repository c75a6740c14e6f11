import threading
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image
from sqlalchemy import func, select

from omos.chat import letter_jobs
from omos.chat.devices import conversation_for
from omos.chat.failed_questions import end_overdue_questions
from omos.chat.letter_progress import being_read
from omos.counselor_handoff import desk
from omos.counselor_handoff.cases import Ending
from omos.domain import Legibility, Priority
from omos.jobs.job_queue import backlogs
from omos.letters.letter import PageText, PrintedParagraph
from omos.store.conversations import read_messages
from omos.store.signals import Service
from omos.store.tables.conversations import outcomes
from tests.support.attachments import (
    DEADLINE,
    LETTER,
    REJECTION,
    files_cleaned_once,  # noqa: F401
    photo,
    send_files,
)
from tests.support.chat import Newcomer, add_account, eventually
from tests.support.stages import ANSWERED, PLAIN_EMERGENCY, UNANSWERED, VEILED_EMERGENCY

PATIENCE = timedelta(minutes=5)
on_sqlite = pytest.mark.parametrize("database_kind", ["sqlite"])


@pytest.fixture
def work_without(executor):
    def run(absent):
        while any(executor.run_next(service) for service in executor.services - {absent}):
            pass

    return run


def as_the_desk_sees_it(database, newcomer):
    with database.reading() as db:
        messages = read_messages(db, conversation_for(db, newcomer.token).id)
    return next(each.letter for each in messages if each.attachments)


def recognise(monkeypatch, *paragraphs, **fields):
    texts = tuple(PrintedParagraph(text=text) for text in paragraphs)
    page = PageText(legibility=Legibility.READ, paragraphs=texts, is_recognised=True, **fields)
    monkeypatch.setattr(letter_jobs, "read_page", lambda data, index: page)


def test_a_letter_is_quoted_and_translated_and_the_guide_is_asked(client, work, stages):
    newcomer, asked = Newcomer.start(client, language="uk"), []
    stages.before["retrieve"] = asked.append

    send_files(newcomer, LETTER)
    work()

    (message,) = newcomer.replies()
    letter = message["reply"]["letter"]
    (mark,) = (each for each in letter["marks"] if "deadline" in each["kinds"])
    assert (mark["text"], mark["translation"]) == (DEADLINE, f"[uk] {DEADLINE}")
    assert (letter["language"], letter["translated_into"]) == ("de", "uk")
    assert "[uk] Mit freundlichen Grüßen" in letter["pages"][1]["translation"]
    assert [each.enclosure.pages for each in asked] == [(Legibility.READ,) * 2]
    assert DEADLINE in message["text"]
    assert f"[uk] {DEADLINE}\n      ({DEADLINE})" in newcomer.request("GET", "/download").text
    assert not newcomer.read()["answering"]


def test_no_question_waits_for_a_letter_nor_a_letter_for_a_question(newcomer, work_without):
    send_files(newcomer, LETTER, text=ANSWERED)
    newcomer.send(ANSWERED)

    work_without(Service.LETTERS)
    assert [each["answers"] for each in newcomer.replies()] == [2]
    assert newcomer.read()["answering"]
    newcomer.send(ANSWERED)
    work_without(None)

    assert sorted(each["answers"] for each in newcomer.replies()) == [1, 2, 4]


@pytest.mark.parametrize("words", [PLAIN_EMERGENCY, VEILED_EMERGENCY])
def test_an_emergency_does_not_wait_for_its_letter(newcomer, work_without, database, words):
    send_files(newcomer, LETTER, text=words)

    work_without(Service.LETTERS)
    assert (newcomer.outcomes(), newcomer.read()["answering"]) == (["emergency"], False)
    with database.reading() as db:
        assert len(being_read(db, newcomer.case(database).conversation_id)) == 1
    work_without(None)

    alarm, reading = newcomer.replies()
    assert (alarm["answers"], reading["answers"]) == (1, None)
    assert DEADLINE in reading["text"]
    assert DEADLINE in as_the_desk_sees_it(database, newcomer).pages[0].text


def test_with_no_worker_a_letter_goes_to_a_counselor_and_is_read_later(
    newcomer, work_without, database, clock
):
    send_files(newcomer, REJECTION)
    clock.advance(minutes=5, seconds=-1)
    end_overdue_questions(database, PATIENCE)
    assert newcomer.outcomes() == []
    clock.advance(seconds=1)
    end_overdue_questions(database, PATIENCE)
    (shown,) = newcomer.replies()
    assert (shown["reply"]["reason"], shown["reply"]["handoff"]) == ("stage_failed", True)
    assert newcomer.case(database).priority is Priority.NORMAL

    work_without(None)

    unchanged, reading = newcomer.replies()
    assert (unchanged, reading["reply"]["priority"]) == (shown, "high")
    assert newcomer.case(database).priority is Priority.HIGH
    assert as_the_desk_sees_it(database, newcomer).marks


@on_sqlite
def test_a_long_letter_is_not_given_up_while_it_advances(newcomer, executor, work, database, clock):
    send_files(newcomer, LETTER, LETTER, text=ANSWERED)
    executor.run_next(Service.RETRIEVER)
    for _ in range(4):
        clock.advance(minutes=4)
        end_overdue_questions(database, PATIENCE)
        assert executor.run_next(Service.LETTERS)
    work()

    assert newcomer.outcomes() == ["answer"]


@on_sqlite
def test_what_was_read_and_its_stakes_outlast_a_later_failure(
    newcomer, work_without, database, clock
):
    send_files(newcomer, REJECTION, language="en")
    work_without(Service.RETRIEVER)
    clock.advance(minutes=5)
    end_overdue_questions(database, PATIENCE)

    (shown,) = newcomer.replies()
    assert (shown["reply"]["reason"], shown["reply"]["priority"]) == ("stage_failed", "high")
    assert shown["reply"]["letter"]["marks"]
    assert shown["reply"]["message"].startswith("A machine has read this letter.")


@on_sqlite
def test_a_letter_that_keeps_failing_gets_one_outcome(newcomer, work, database, clock, monkeypatch):
    monkeypatch.setattr(letter_jobs, "read_page", lambda data, index: 1 / 0)
    send_files(newcomer, LETTER)
    for _ in range(3):
        work()
        clock.advance(minutes=1)

    assert [each["reply"]["reason"] for each in newcomer.replies()] == ["stage_failed"]
    with database.reading() as db:
        assert not being_read(db, newcomer.case(database).conversation_id)


def test_in_a_claimed_case_only_the_counselor_gets_the_reading(client, work, database):
    newcomer, ada = Newcomer.start(client, language="ar"), add_account(database)
    newcomer.send(UNANSWERED, language="ar")
    work()
    with database.writing() as db:
        desk.claim(db, newcomer.case(database).id, ada)

    send_files(newcomer, REJECTION)
    work()

    assert len(newcomer.replies()) == 1
    assert as_the_desk_sees_it(database, newcomer).marks[0].translation.startswith("[ar] ")
    assert newcomer.case(database).priority is Priority.HIGH
    with database.reading() as db:
        assert db.scalar(select(func.count()).select_from(outcomes)) == 2
    send_files(newcomer, LETTER, text=PLAIN_EMERGENCY)
    work()
    assert newcomer.outcomes() == ["no_answer", "emergency"]


@on_sqlite
def test_files_without_words_reopen_a_resolved_case(newcomer, work, database, stages):
    newcomer.send(UNANSWERED)
    work()
    ada = add_account(database)
    with database.writing() as db:
        desk.close(db, newcomer.case(database).id, ada, Ending.RESOLVED, seen=9)

    send_files(newcomer, LETTER)
    work()

    assert "reopened" in {each["event"] for each in newcomer.read()["messages"]}


@on_sqlite
def test_files_without_words_are_answered_in_the_language_last_written(client, work):
    newcomer = Newcomer.start(client, language="en")
    newcomer.send("Скільки коштує курс німецької мови і де його знайти?")

    assert send_files(newcomer, LETTER).json()["language"] == "uk"


@on_sqlite
def test_a_foreign_letter_gets_german_and_no_translation_loses_a_doubt(
    client, work, database, backend, monkeypatch
):
    english = "Please send us the documents that we asked for by 15.03.2027[?] at the latest."
    recognise(monkeypatch, english, "We thank you for your letter and hope to hear from you.")
    backend.translator.translate_message = lambda text, source, target: (
        f"[{target}] by 15.03.2027" if "2027" in text else None
    )
    newcomer = Newcomer.start(client, language="fa")

    send_files(newcomer, photo())
    work()

    (page,) = as_the_desk_sees_it(database, newcomer).pages
    assert page.translation.startswith("[fa] by 15.03.2027 [?]\n\nWe thank you")
    assert page.german.startswith("[de] by 15.03.2027 [?]")


def test_a_sideways_photo_is_shown_upright(newcomer, work, monkeypatch):
    recognise(monkeypatch, DEADLINE, turn=90)
    send_files(newcomer, photo())
    work()

    (file,) = newcomer.read()["messages"][0]["attachments"]
    served = newcomer.request("GET", f"/attachments/{file['id']}").content
    assert Image.open(BytesIO(served)).size == (120, 160)
    assert len(served) == file["size_bytes"]


@on_sqlite
def test_in_one_process_letters_leave_the_threads_to_questions(product):
    held, release = [], threading.Event()

    def translate_slowly(text, source, target):
        held.append(text)
        release.wait(60)

    product.backend.translator.translate_message = translate_slowly
    newcomer = Newcomer.start(product.client, language="uk")
    try:
        for _ in range(5):
            send_files(newcomer, REJECTION)
        eventually(lambda: held and product_queue(product, Service.TRANSLATOR) == 4)
        newcomer.send(ANSWERED)
        assert [each["answers"] for each in eventually(newcomer.replies)] == [6]
        assert len(held) == 1
    finally:
        release.set()

    eventually(lambda: len([m for m in newcomer.replies() if m["answers"]]) == 6)


def product_queue(product, service):
    with product.backend.database.reading() as db:
        return backlogs(db)[service].depth


@on_sqlite
def test_letters_leave_half_the_queue_to_questions(client, backend, newcomer):
    settings = backend.settings.model_copy(update={"max_open_questions": 2})
    client.app.state.backend = replace(backend, settings=settings)

    sent = [send_files(newcomer, LETTER), send_files(newcomer, LETTER), newcomer.send(ANSWERED)]

    assert [each.status_code for each in sent] == [202, 503, 202]
