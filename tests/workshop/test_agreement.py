import json
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from sklearn.metrics import cohen_kappa_score

from omos.workshop.agreement import Pair, measure_agreement
from tests.support.needs import shared_path


def test_merging_the_volunteers_selections_rebuilds_the_published_answers(omos):
    published = {
        str(record["id"]): sorted(record["answers"])
        for split in ("train", "dev")
        for record in json.loads(
            shared_path(f"data/omos-qa/dataset/languages/de/splits/{split}_de.json").read_text()
        )
    }
    files = [shared_path(f"data/annotations/annotator{number}.json") for number in (0, 1)]

    assert len(published) == 461 + 193
    assert omos("workshop merge", *files).json() == published


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ({5}, {1, 2, 3, 4, 5, 6, 7, 8, 9}, (2, 3, 4, 5, 6, 7, 8)),
        ({5}, {5, 7}, (5,)),
        ({5, 6}, {5, 7}, (5, 6, 7)),
        ({1}, {2}, ()),
    ],
)
def test_an_unbroken_run_of_ticks_extends_the_answer_by_three_lines(first, second, answer):
    assert Pair(first, second).answer == Pair(second, first).answer == answer


def test_merge_keeps_half_agreement_and_shared_no_answers_and_nothing_less(omos):
    Path("a").write_text('{"half": [1], "third": [1], "none": [], "split": [], "alone": [1]}')
    Path("b").write_text('{"half": [5, 1], "third": [1, 5, 9], "none": [], "split": [2]}', "utf-16")

    result = omos("workshop merge a b")

    assert result.json() == {"half": [1], "none": []}
    assert "2 dropped for low agreement, 1 left out" in result.err


@pytest.mark.parametrize("content", ["[]", '{"1": [-1]}', '{"1": [true]}', '{"1": null}', "{"])
def test_merge_names_a_file_that_holds_no_selections(omos, content):
    Path("good").write_text('{"1": [1]}')
    Path("odd.json").write_text(content)

    result = omos("workshop merge good odd.json")

    assert (result.code, result.out) == (2, "")
    assert "odd.json" in result.err


def test_the_chance_corrections_match_independent_calculations():
    first, second, lines = {1, 2, 3}, {2, 3, 4, 7}, range(1, 9)
    blind = fmean(Pair(first, set(ticks)).raw_jaccard for ticks in combinations(lines, 4))

    agreement = measure_agreement([(Pair(first, second), len(lines))])

    assert agreement.jaccard_chance_corrected == pytest.approx((0.4 - blind) / (1 - blind))
    assert agreement.sentence_kappa == pytest.approx(
        cohen_kappa_score([n in first for n in lines], [n in second for n in lines])
    )
    assert measure_agreement([(Pair(set(), set()), 8)]).sentence_kappa is None
