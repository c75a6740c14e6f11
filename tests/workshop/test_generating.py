import threading
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

from omos.workshop.question_checks import fingerprint, needs_its_page
from tests.support.llm import llm_failure
from tests.support.workshop import stored
from tests.workshop.scripted import ScriptedModel

PROSE = " ".join(f"Der Satz Nummer {n} erklärt etwas über die Wohnung." for n in range(6))
GENERATE = "workshop generate musterstadt --pages musterstadt"


@pytest.fixture(autouse=True)
def guide(tmp_path):
    folder = tmp_path / "musterstadt" / "de"
    folder.mkdir(parents=True)
    for name, title in {"miete": "Miete", "miete-2": "Miete", "strom": "Strom"}.items():
        text = f"# {title}\n\n## Vertrag\n\n{PROSE}\n\n## Kosten\n\n{PROSE}\n"
        (folder / f"{name}.md").write_text(text, "utf-8")
    (folder / "kurz.md").write_text(f"# Kurz\n\n{PROSE}\n", "utf-8")


def test_three_methods_write_for_each_long_page_with_a_title_of_its_own(omos, model, database):
    assert omos(GENERATE).code == 0

    questions = stored(database)
    assert Counter(q.origin for q in questions) == {"evidence": 6, "topic": 6, "paragraph": 16}
    assert {q.locator for q in questions if q.origin == "paragraph"} == {
        f"{title} › {heading}" for title in ("Miete", "Strom") for heading in ("Vertrag", "Kosten")
    }
    assert {q.label and q.label.model for q in questions if q.origin != "topic"} == {"scripted"}
    assert {q.label for q in questions if q.origin == "topic"} == {None}
    assert not any("Wohnung" in prompt for prompt in model.asked("from_topic"))


def test_calls_run_side_by_side(omos, model):
    four_at_once = threading.Barrier(4, timeout=60)
    usual = model.replies["design"]
    model.replies["design"] = lambda prompt: (four_at_once.wait(), usual(prompt))[1]

    assert "4 done" in omos(f"{GENERATE} --method paragraph").err


def test_a_run_goes_on_where_the_server_stopped_it(omos, model, database, monkeypatch):
    monkeypatch.setenv("OMOS_WORKSHOP_CONCURRENCY", "1")
    usual, calls = model.replies["design"], count()
    model.replies["design"] = lambda prompt: usual(prompt) if next(calls) < 3 else llm_failure(401)
    stopped = omos(f"{GENERATE} --method paragraph")
    model.replies["design"] = usual
    model.prompts.clear()

    resumed = omos(f"{GENERATE} --method paragraph")

    assert (stopped.code, resumed.code) == (1, 0)
    assert "3 done" in stopped.err
    assert "refused the key" in stopped.err
    assert (len(model.prompts), len(stored(database))) == (1, 16)


def test_a_bad_reply_skips_its_item_and_is_tried_again_only_on_request(omos, model):
    usual = ScriptedModel().replies["design"]
    bad = {"Miete › Vertrag": "Sorry, no.", "Strom › Kosten": llm_failure(500)}
    model.replies["design"] = lambda prompt: next(
        (reply for place, reply in bad.items() if place in prompt), usual(prompt)
    )
    first = omos(f"{GENERATE} --method paragraph")
    bad.clear()

    assert "2 done, 1 skipped for an unusable reply, 1 skipped for a fault" in first.err
    assert "1 done, 0 skipped" in omos(f"{GENERATE} --method paragraph").err
    assert "1 done, 0 skipped" in omos(f"{GENERATE} --method paragraph --retry").err


def test_questions_are_read_from_untidy_replies_and_screened(omos, model, database):
    model.replies["design"] = (
        "Sure! Here they are:\n**Q1:** „Wie kündige ich die Wohnung?“\nLines: [2-3]\n"
        "- wie kuendige ich eine Wohnung? [2]\n3) Was steht in diesem Text? [4]\nWas kos"
    )

    result = omos(f"{GENERATE} --method evidence --limit 1")

    assert (
        result.out == "Questions: 1 added, 1 duplicates, 1 dropped as unclear without the page.\n"
    )
    assert [(q.text, q.evidence) for q in stored(database) if q.state == "active"] == [
        ("Wie kündige ich die Wohnung?", (2, 3))
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "Miete, Vertrag, Kosten",
        "Thema: Miete Vertrag Kosten",
        'The topic of this page is "Miete Vertrag Kosten".',
    ],
)
def test_the_topic_is_read_from_a_wordy_reply(omos, model, reply):
    model.replies["topic"] = reply

    omos(f"{GENERATE} --method topic --limit 1")

    assert model.asked("from_topic")[0].startswith("Topic: Miete Vertrag Kosten\n")


@pytest.mark.parametrize("evidence", [" [2, 400]", "\n\n[1] Vertrag\n[2] Der Satz Nummer 0"])
def test_lines_off_the_page_or_said_back_make_no_label(omos, model, database, evidence):
    model.replies["design"] = f"Wie kündige ich die Wohnung?{evidence}"

    result = omos(f"{GENERATE} --method evidence")

    assert (result.code, stored(database)) == (1, [])
    assert "no usable reply" in result.err


def test_an_edited_page_is_generated_for_again(omos, model):
    omos(f"{GENERATE} --method evidence")
    with Path("musterstadt/de/strom.md").open("a") as page:
        page.write("\nDas ist neu.\n")

    assert "1 done" in omos(f"{GENERATE} --method evidence").err


@pytest.mark.parametrize("command", ["generate", "validate", "compete"])
def test_without_a_server_a_command_says_what_to_set(omos, command):
    result = omos(f"workshop {command} musterstadt")

    assert result.code == 2
    assert "OMOS_LLM_URL" in result.err


@pytest.mark.parametrize(
    ("bound", "free"),
    [
        ("Who may vote according to the text?", "Can I get the text message in Arabic?"),
        ("How do I join these groups?", "Can I still apply this year?"),
        ("Which offices are mentioned?", "What document do I need?"),
        ("Wie beantrage ich diese Leistungen?", "Wann sind dieses Jahr Ferien?"),
        ("Was steht im Artikel?", "Was steht im Artikel 3 des Grundgesetzes?"),
        ("Was kosten die genannten Kurse?", "Was ist die so genannte Duldung?"),
    ],
)
def test_only_wording_that_points_at_the_page_needs_it(bound, free):
    assert needs_its_page(bound)
    assert not needs_its_page(free)


def test_a_small_word_can_make_another_question():
    asked = ["Wo ist der B1-Kurs?", "Wann ist der B1-Kurs?", "Wo ist der B2-Kurs?"]

    assert len({fingerprint(question, "de") for question in asked}) == 3
