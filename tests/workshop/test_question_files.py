import json
from pathlib import Path

import pytest

from tests.support.needs import shared_path
from tests.support.workshop import LINES, stored

IMPORT = "workshop import musterstadt fragen --pages pages.json"
QUESTION = "Wie hoch ist die Kaution für Möbel, Küche; Bad?"
PATH = "/musterstadt/de/möbel/"


@pytest.fixture(autouse=True)
def guide(tmp_path):
    content = "".join(f"<p>{line}</p>" for line in LINES)
    pages = [{"id": 1, "path": PATH, "title": "Miete", "content": content}]
    (tmp_path / "pages.json").write_text(json.dumps(pages))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'question,page\n"{QUESTION}",{PATH}\n', "utf-8"),
        (f'sep=;\r\nFrage;Seite\r\n"{QUESTION}";miete\r\n;\r\n', "cp1252"),
        (f"Nr\t Page Path \tQUESTION\n1\t{PATH}\t{QUESTION}", "utf-16"),
        (
            f'Fragen;;\n;;\n;Link;Frage\n;https://integreat.app/musterstadt/de/m%C3%B6bel;"{QUESTION}"'
            "\n\nStand: März;;\n",
            "utf-8-sig",
        ),
        (f'"Titel", "Frage"\nMiete, "{QUESTION.replace(" für", chr(10) + "für")}"\n', "utf-8"),
        (json.dumps({"question": QUESTION, "pagePath": PATH}), "utf-8"),
    ],
)
def test_a_file_is_read_however_it_was_saved(omos, database, text, encoding):
    Path("fragen").write_bytes(text.encode(encoding))

    assert omos(IMPORT).code == 0
    assert [(q.text, q.page.path, q.label) for q in stored(database)] == [(QUESTION, PATH, None)]


def test_answers_come_as_sentences_or_line_numbers_and_say_who_chose_them(omos, database):
    rows = [
        f"A?;Miete;{LINES[1]} {LINES[2]};",
        "B?;Miete;;1, 3-4",
        "C?;Miete;Keine Antwort;",
        "D?;Miete;Etwa drei Mieten;",
        "E?;Miete;;99",
    ]
    Path("fragen").write_text("\n".join(["Frage;Seite;Antwort;Zeilen", *rows]), "utf-8")

    assert "--labelled-by" in omos(IMPORT).err
    assert "2 came in unlabelled" in omos(f"{IMPORT} --labelled-by people").err
    assert [q.label and (q.label.lines, q.label.model) for q in stored(database)] == [
        ((2, 3), None),
        ((1, 3, 4), None),
        ((), None),
        None,
        None,
    ]


def test_a_corrected_file_brings_its_answers_but_no_model_overrules_people(omos, database):
    def label_after(answer, maker):
        Path("fragen").write_text(json.dumps({"question": "Wo?", "page": PATH, "answer": answer}))
        omos(f"{IMPORT} --labelled-by {maker}")
        (question,) = stored(database)
        return question.label and (question.label.lines, question.label.model)

    assert label_after("Vertippt", "people") is None
    assert label_after(LINES[0], "a-model") == ((1,), "a-model")
    assert label_after(LINES[1], "People") == ((2,), None)
    assert label_after(LINES[2], "a-model") == ((2,), None)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Frage,Seite\nWo?,Miete\nWas?,Strom\n", 'no page "Strom" (line 3'),
        ("Frage,Seite\nWo?,Miete\nWas?\n", "Name the page of the question in line 3"),
        ("Seite,Frage\nMiete,Wo, bitte?\n", "more cells than columns in line 2"),
        ('Seite,Frage\nMiete,"Wo?\nMiete,Was?\n', "quotation mark in line 2"),
        ("Frage;Seite;Zeilen\nWo?;Miete;02. Apr\n", "format the column as text"),
        ("Wo?,Miete\n", 'no column "question"'),
        ("Frage,Seite\n", "holds no question"),
        ('{"pagePath": "Miete"}', 'missing "questions" to line 1'),
    ],
)
def test_a_fault_is_named_and_nothing_is_added(omos, database, text, complaint):
    Path("fragen").write_text(text)

    result = omos(IMPORT)

    assert (result.code, stored(database)) == (2, [])
    assert complaint in result.err


def test_the_published_questions_import_once_and_an_empty_list_is_no_label(omos, database):
    names = ("with_evidence", "wo_evidence")
    files = [shared_path(f"data/generated-questions/{name}.jsonl") for name in names]

    first = omos("workshop import lkaugsburg", *files)
    questions = stored(database, "lkaugsburg")

    assert "of the region muenchen" in first.err
    assert len(questions) > 700
    assert all(q.label is None for q in questions if q.written_by.endswith("wo_evidence"))
    assert {q.label.model for q in questions if q.label} == {
        "Mixtral-8x7B-Instruct-v0.1.Q5_K_M.gguf"
    }
    assert omos("workshop import lkaugsburg", files[0]).out.startswith("Questions: 0 added")
