"""A floor under the figures of docs/quality.md, with room for how processors round."""

import pytest

from omos.domain import Mode
from omos.evaluation.dataset import read_examples
from omos.evaluation.scoring import score
from tests.support.needs import shared_path


@pytest.fixture(scope="module")
def german_dev():
    return read_examples(shared_path("data/omos-qa/dataset/languages/de/splits/dev_de.json"))


def scores(tagger, examples, mode):
    selected = {e.id: tagger.read(e.question, [e.lines], mode)[0].selected for e in examples}
    return score(examples, selected)


def test_the_balanced_reader_keeps_its_figures(tagger, german_dev):
    reached = scores(tagger, german_dev, Mode.BALANCED)

    assert reached.sentence_f1 >= 65
    assert reached.unanswerable_f1 >= 80
    assert reached.strict_f1 >= 61


def test_the_cautious_reader_keeps_its_figures(tagger, german_dev):
    reached = scores(tagger, german_dev, Mode.CAUTIOUS)

    assert reached.shown_precision >= 74
    assert reached.answered >= 85
