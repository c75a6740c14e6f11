import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from omos.wiring.workshop import build_model
from omos.workshop.quiz_ratings import rate_waiting
from tests.support.desk import document_of, text_of
from tests.support.llm import llm_failure
from tests.support.stages import ScriptedStages
from tests.support.workshop import LINES, Visitor, add


@pytest.fixture
def questions(database):
    return [add(database, f"Wie hoch ist Kaution {n}?", evidence=(2,)) for n in range(6)]


@pytest.fixture
def address(questions):
    return f"/quiz/{questions[0].id}"


@pytest.fixture
def mia(client):
    return Visitor.volunteer(client)


@pytest.fixture
def editor(client):
    return Visitor.signed_in(client, role="editor")


@pytest.fixture
def rate(model, settings, database):
    return lambda **changes: rate_waiting(
        database, build_model(settings.model_copy(update=changes))
    )


def answer(visitor, *texts):
    for text in texts:
        visitor.post(f"/quiz/{visitor.next('quiz')}", action="rate", answer=text)


def standings(visitor):
    rows = document_of(visitor.get("/leaderboard")).xpath("//tbody/tr")
    return [
        (row[0].text, row.findtext(".//bdi"), row.findtext(".//strong"), row[4].text)
        for row in rows
    ]


def test_an_answer_is_rated_outside_the_request_and_only_once(model, mia, address, rate):
    mia.post(address, action="rate", answer="So ist es richtig")
    assert model.prompts == []
    assert "being rated" in mia.text(address)
    assert LINES[1] not in mia.text(address)

    rate()
    mia.post(address, action="rate", answer="Anders")
    rate()

    assert "5 of 5 Correct and complete" in mia.text(address)
    assert LINES[1] in mia.text(address)
    assert len(model.prompts) == 1


def test_an_answer_outlasts_an_outage_and_stays_out_of_the_log(
    model, mia, address, rate, clock, caplog
):
    model.replies["grade"] = llm_failure(500, message="Geheim")
    mia.post(address, action="rate", answer="Geheim")
    rate()
    model.replies["grade"] = "3"
    clock.advance(minutes=1)
    rate()

    assert "3 of 5" in mia.text(address)
    assert "not graded yet" in caplog.text
    assert "Geheim" not in caplog.text


def test_an_answer_that_the_grader_fails_on_may_be_given_again(model, mia, address, rate):
    model.replies["grade"] = lambda prompt: "4" if "Zweiter" in prompt else "Hm."
    mia.post(address, action="rate", answer="Erster Versuch")
    rate()
    assert "could not be rated" in mia.text(address)

    mia.post(address, action="rate", answer="Zweiter Versuch")
    rate()
    assert "4 of 5" in mia.text(address)


def test_an_answer_after_a_look_at_the_source_is_practice(mia, address, rate):
    assert LINES[1] in text_of(mia.post(address, action="source"))
    mia.post(address, action="rate", answer="richtig")
    rate()

    assert "5 of 5" in mia.text(address)
    assert standings(mia) == []


def test_without_a_server_all_but_rating_works_and_says_what_to_set(mia, address):
    found = text_of(mia.post(address, action="search", query="Kaution"))

    assert "Lesen Sie den Mietvertrag genau." in found
    assert "OMOS_LLM_URL" in found
    assert mia.post(address, action="rate", answer="Drei").status_code == 422


def test_only_questions_with_a_known_answer_are_asked(database, mia):
    add(database, "Offen?")
    add(database, "Ohne Antwort?", evidence=(), evidence_model="designer")

    assert mia.next("quiz") is None


def test_a_report_reaches_the_editor_until_it_is_dealt_with(editor, mia, questions, address):
    mia.post(address, action="up")
    mia.post(address, action="down")
    mia.post(address, action="report", report="Veraltet")
    seen = editor.text(f"/questions/{questions[0].id}")

    assert questions[0].text in editor.text("/questions", shelf="reported")
    assert "Mia Veraltet" in seen
    assert "0 up, 1 down" in seen
    editor.post(f"/questions/{questions[0].id}", action="close_reports")
    assert questions[0].text not in editor.text("/questions", shelf="reported")


def test_the_leaderboard_ranks_people_the_chat_and_files(
    client, omos, model, editor, mia, questions, rate, monkeypatch
):
    class Chat(ScriptedStages):
        version = "reader-1"

        def answer(self, question):
            return self.deliver(self.read(self.triage(question)))

    wiring = SimpleNamespace(build_pipeline=lambda settings, guides, translator: Chat())
    monkeypatch.setitem(sys.modules, "omos.wiring.answering", wiring)
    counselor = Visitor.signed_in(client, "Ben")
    counselor.post("/me", nickname="Neuling", consent="on")
    answer(counselor, "richtig")
    answer(mia, *["richtig"] * 4, "falsch")
    blank = [json.loads(line) for line in editor.get("/quiz.jsonl").text.splitlines()]
    half = "\r\n".join(json.dumps(line | {"answer": "richtig"}) for line in blank[:3])
    editor.post("/leaderboard", name="Halb", answers=half)

    printed = omos("workshop compete musterstadt --mode balanced").out

    assert standings(mia) == [
        ("1", "Mia", "4.4", "5"),
        ("2", "Halb", "3.0", "6"),
        ("3", "reader-1, balanced", "2.0", "6"),
        ("–", "Neuling", "5.0", "1"),
    ]
    assert printed.splitlines()[1].split() == ["1", "Mia", "person", "4.40", "5"]


def test_a_systems_unrated_answers_are_graded_again_on_request(omos, model, questions):
    Path("mine.jsonl").write_text(json.dumps({"id": questions[0].id, "answer": "richtig"}))
    compete = "workshop compete musterstadt --answers mine.jsonl"
    model.replies["grade"] = "Hm."
    omos(compete)
    model.replies["grade"] = "5"

    assert omos(compete).out.split()[-2:] == ["1.00", "5"]
    assert omos(f"{compete} --retry").out.split()[-2:] == ["1.67", "6"]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_a_new_grader_rates_everything_again(model, mia, questions, rate):
    answer(mia, "richtig", "richtig")
    rate()
    model.replies["grade"] = "1"

    rate(llm_model="stricter")

    assert standings(mia) == [("–", "Mia", "1.0", "2")]
    assert "by the model stricter" in mia.text("/leaderboard")


def test_a_file_entered_again_is_graded_only_where_it_changed(omos, model, questions):
    for last in ("falsch", "richtig"):
        texts = ["richtig"] * 5 + [last]
        lines = [
            json.dumps({"id": q.id, "answer": t}) for q, t in zip(questions, texts, strict=True)
        ]
        Path("mine.jsonl").write_text("\n".join(lines))
        printed = omos("workshop compete musterstadt --answers mine.jsonl").out

    assert printed.splitlines()[1].split() == ["1", "mine", "file", "5.00", "6"]
    assert len(model.prompts) == 7


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"id": 1, "answer": "a"}\nnonsense', "line 2"),
        ('{"id": 1, "answer": "a"}\n{"id": "1", "answer": "b"}', "occurs again"),
        ('{"id": 1}', 'missing "answer"'),
        ('{"id": 999, "answer": "a"}', "answers no question"),
    ],
)
def test_a_faulty_upload_is_refused_with_its_fault(editor, questions, content, complaint):
    response = editor.post("/leaderboard", name="Mine", answers=content)

    assert response.status_code == 422
    assert complaint in text_of(response)
