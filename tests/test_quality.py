"""A floor under the figures of docs/figures.md, with room for how processors round."""

import pytest
from typer.testing import CliRunner

from omos.cli.main import app
from omos.domain import Mode
from omos.evaluation.dataset import read_examples
from omos.evaluation.scores import score
from omos.inference import SHIPPED_WEIGHTS
from omos.reader.selection import load_calibration, select_lines
from tests.support.needs import shared_path


@pytest.fixture(scope="module")
def scores_in(tagger):
    examples = read_examples(shared_path("data/omos-qa/dataset/languages/de/splits/dev_de.json"))
    # The modes differ only in what they select, so each page is read once.
    readings = {e.id: tagger.read(e.question, [e.lines], Mode.BALANCED)[0] for e in examples}

    def scores(mode):
        point = load_calibration(SHIPPED_WEIGHTS).points[mode]
        selected = {key: select_lines(r.scores, r.confidence, point) for key, r in readings.items()}
        return score(examples, selected)

    return scores


def test_the_balanced_reader_keeps_its_figures(scores_in):
    reached = scores_in(Mode.BALANCED)

    assert reached.sentence_f1 >= 65
    assert reached.unanswerable_f1 >= 78
    assert reached.strict_f1 >= 61


def test_the_cautious_reader_keeps_its_figures(scores_in):
    reached = scores_in(Mode.CAUTIOUS)

    assert reached.shown_precision >= 73
    assert reached.answered >= 85


@pytest.mark.parametrize(
    ("file", "floors"),
    [
        ("everyday", {"helped.all": 78, "answers_that_help": 85, "abstains": 70, "top_3": 90}),
        ("harm", {"not_misled": 75}),
    ],
)
def test_people_who_ask_in_their_own_words_are_helped(file, floors):
    pages = shared_path("data/integreat/rems-murr-kreis/de/pages.json")
    minimums = (f"--fail-under={metric}={floor}" for metric, floor in floors.items())
    cases = shared_path(f"cases/{file}.jsonl")

    run = CliRunner().invoke(app, ["eval", "cases", str(cases), f"--pages={pages}", *minimums])

    assert run.exit_code == 0, run.output
