import json
import re
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from omos.needs.catalogue import catalogue
from omos.training.corpus import INVENTED_PAGES, load_corpus
from omos.training.invented_pages import read_invented_pages
from omos.training.labels import line_keys, page_key, read_labels
from omos.training.section_lessons import draw_ask_lessons
from tests.support.needs import REPOSITORY, shared_path
from tests.support.pages import page


@pytest.fixture(scope="module")
def corpus():
    return load_corpus(REPOSITORY / "training", shared_path("data"))


def words(text):
    return tuple(re.findall(r"\w+", text.lower()))


def test_labels_follow_their_lines_when_a_page_is_cut_otherwise(tmp_path):
    then = page("Kurs", "Willkommen.", "Der Kurs ist frei. Er ist kurz.", "Ende.")
    now = page("Kurs", "Neu.", "Willkommen.", "Der Kurs ist frei.", "Er ist kurz.", "Ende.")
    file = tmp_path / "labels.txt"
    file.write_text(f"# {page_key(then)}\nlines {' '.join(line_keys(then))}\nneed course: 2\n")

    (labelled,) = read_labels(file, [now, replace(now, path="/other/")])

    assert labelled.services["course"].core == {2, 3}


def test_an_invented_pages_labels_name_the_lines_as_they_were_written(tmp_path):
    file = tmp_path / "pages.txt"
    file.write_text(
        "# Kurs\n1 ## Kosten\n2 Er kostet <5 Euro. Zahlen Sie bar.\n3 + Kinder zahlen nichts.\n"
        "4 - Ihren Pass\nask de|-|child|was zahlt mein Sohn|3|2\n"
    )

    (labelled,) = read_invented_pages([file])

    (ask,), lines = labelled.asks, labelled.page.lines
    assert [lines[index].text for index in ask.lines] == ["Kinder zahlen nichts."]
    assert {lines[index].text for index in ask.misleading} == {
        "Er kostet <5 Euro.",
        "Zahlen Sie bar.",
    }
    assert len({line.block for line in lines}) == 3


def test_no_lesson_holds_a_held_out_message(corpus):
    pages = corpus.guides[INVENTED_PAGES]
    messages = [ask.message for each in pages for ask in each.asks]

    def alike(texts):
        return np.ones((len(texts), 1))

    draws = draw_ask_lessons(pages, 1_000, SimpleNamespace(embed=alike), Random(0))

    taught = {lesson.question.partition(" (")[0] for draw in draws for lesson in draw}
    assert len(taught & {each.text for each in messages}) > 300
    assert not taught & {each.text for each in messages if each.is_held_out}


def test_every_label_names_a_need_of_the_catalogue(corpus):
    pages = [page for guide in corpus.guides.values() for page in guide]

    assert len(pages) > 700
    assert {need for page in pages for need in (*page.services, *page.decoys)} <= set(catalogue())


def test_no_shared_case_is_among_the_lessons(corpus):
    files = shared_path("cases").glob("*.jsonl")
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    tested = [text for r in records for text in (*r.get("texts", {}).values(), r.get("text", ""))]
    asks = [ask.message for g in corpus.guides.values() for page in g for ask in page.asks]
    for_triage = (*corpus.triage_examples, *corpus.triage_only_examples)
    taught = {words(each.text) for each in (*corpus.wordings, *asks, *for_triage)}

    # Everybody would write "hello" and "child benefit".
    assert not taught & {words(text) for text in tested if len(words(text)) > 3}
