from pathlib import Path

import pytest
from lxml import html

from omos.wiring.workshop import build_model
from omos.workshop.grader import grade
from omos.workshop.prompts import UnusableReplyError
from tests.support.workshop import LINES, add, stored, ticked_by_two

VALIDATE = "workshop validate musterstadt"


def test_validation_drops_what_fails_marks_the_hard_and_reports_the_gap(omos, model, database):
    for text in ("Schwer <b>?", "Leicht?", "Falsch?", "Unklar?"):
        add(database, text, evidence=(2,))
    model.replies |= {
        "alone": lambda prompt: "No" if "Unklar" in prompt else "Yes",
        "without": lambda prompt: "richtig" if "Leicht" in prompt else "Vielleicht.",
        "with": lambda prompt: "NO ANSWER" if "Falsch" in prompt else "richtig [2]",
    }

    result = omos(f"{VALIDATE} --report out/report.html")

    assert [(q.state, q.rating_without, q.rating_with, q.is_hard) for q in stored(database)] == [
        ("active", 2, 5, True),
        ("active", 5, 5, False),
        ("dropped", 2, 1, False),
        ("dropped", None, None, False),
    ]
    assert "mean gap +0.67 (95% interval -1.00 to +3.00), 1 hard" in result.out
    assert not any(LINES[1] in prompt for prompt in model.asked("without"))
    assert all(LINES[1] in prompt for prompt in model.asked("with") + model.asked("grade"))
    report = html.fromstring(Path("out/report.html").read_text("utf-8"))
    assert [label.split(". ")[:5] for label in report.xpath("//svg/@aria-label")] == [
        ["Rating 1: 0", "Rating 2: 2", "Rating 3: 0", "Rating 4: 0", "Rating 5: 1"],
        ["Rating 1: 1", "Rating 2: 0", "Rating 3: 0", "Rating 4: 0", "Rating 5: 2"],
    ]
    assert report.xpath("//summary/bdi/text()") == ["Schwer <b>?"]


def test_a_question_without_evidence_is_labelled_and_kept_if_unanswerable(omos, model, database):
    add(database, "Wie hoch ist die Hundesteuer?")
    add(database, "Wie hoch ist die Kaution?")
    model.replies["with"] = lambda prompt: "NO ANSWER" if "Hund" in prompt else "richtig [2, 3]"

    omos(VALIDATE)

    assert [(q.state, q.label.lines, q.label.model) for q in stored(database)] == [
        ("active", (), "scripted"),
        ("active", (2, 3), "scripted"),
    ]


def test_a_model_drops_nothing_that_people_have_labelled(omos, model, database):
    ticked = add(database, "Von zweien?")
    add(database, "Importiert?", evidence=(2,), evidence_model=None)
    ticked_by_two(database, {ticked.text: ([2], [2])})
    model.replies["alone"] = "Nein."

    omos(VALIDATE)

    assert [(q.state, q.verdict) for q in stored(database)] == [("active", "needs_page")] * 2


def test_a_spoiled_item_is_kept_and_left_to_another_model(omos, model, database, monkeypatch):
    add(database, "Eins?", evidence=(2,))
    add(database, "Zwei?", evidence=(2,))
    model.replies["alone"] = lambda prompt: "Hm." if "Eins" in prompt else "Yes"

    assert "1 done, 1 skipped for an unusable reply" in omos(VALIDATE).err
    assert "0 done, 0 skipped" in omos(VALIDATE).err
    assert "0 done, 1 skipped" in omos(f"{VALIDATE} --retry").err
    monkeypatch.setenv("OMOS_LLM_MODEL", "stronger")
    model.replies["alone"] = "Yes"
    assert "1 done, 0 skipped" in omos(VALIDATE).err


def test_a_rating_is_read_only_where_the_reply_gives_exactly_one(model, settings):
    expected = {
        "4": 4,
        "**Rating:** 3\nIt names 2 of the 5 papers.": 3,
        "I would give it 2 out of 5.": 2,
        "<think>1 or 2?</think>5/5": 5,
        "5: correct and complete\n4: correct, with a small gap": None,
        "1. The answer is fine": None,
        "Rating: 10": None,
        "Rating: 3.5": None,
        "Rating: 4/10": None,
        "Rating: 1 to 5": None,
        "": None,
    }
    grader = build_model(settings)

    def rating(reply):
        model.replies["grade"] = reply
        try:
            return grade(grader, question="Wo?", place="Ort", source="Hier.", answer="Da.")
        except UnusableReplyError:
            return None

    assert {reply: rating(reply) for reply in expected} == expected


@pytest.mark.usefixtures("model")
def test_a_region_without_questions_is_refused(omos):
    assert omos(VALIDATE).code == 2
