from dataclasses import astuple

import pytest

from omos.evaluation.dataset import read_examples, read_predictions
from omos.evaluation.published import DEV_RESULTS, published_results
from omos.evaluation.scores import score
from tests.evaluation.scripted import example
from tests.support.needs import shared_path


def dev(language):
    return read_examples(
        shared_path(f"data/omos-qa/dataset/languages/{language}/splits/dev_{language}.json")
    )


def published_scores(system, language):
    examples = dev(language)
    path = shared_path(f"data/published-predictions/{system}_dev_{language}.json")
    return score(examples, read_predictions(path, examples))


@pytest.mark.parametrize(
    ("system", "language", "expected"),
    [
        ("llama-3-70b-5shot", "de", [85.9, 51.1, 64.1, 66.7, 84.2, 74.4, 61.1]),
        ("llama-3-70b-5shot", "en", [84.1, 51.9, 64.2, 68.0, 89.5, 77.3, 61.8]),
        ("llama-3-70b-0shot", "de", [84.2, 48.6, 61.6, 81.6, 81.6, 81.6, 59.3]),
        ("llama-3-70b-0shot", "ar", [79.3, 44.1, 56.7, 78.8, 68.4, 73.2, 53.0]),
        ("llama-3-70b-0shot", "fr", [81.1, 46.0, 58.7, 77.5, 81.6, 79.5, 57.2]),
        ("llama-3-70b-0shot", "uk", [79.8, 43.1, 56.0, 73.7, 73.7, 73.7, 53.2]),
        ("mixtral-8x7b-5shot", "de", [76.5, 56.3, 64.9, 68.1, 84.2, 75.3, 60.5]),
        ("deberta-v3-large", "de", [60.5, 64.1, 62.3, 54.0, 71.1, 61.4, 50.9]),
        ("deberta-v3-large", "en", [64.6, 65.9, 65.3, 56.0, 73.7, 63.6, 54.8]),
    ],
)
def test_reproduces_the_published_scores_to_the_decimal(system, language, expected):
    scores = astuple(published_scores(system, language))

    assert [round(value, 1) for value in scores[:7]] == expected


@pytest.mark.parametrize("result", DEV_RESULTS, ids=lambda r: f"{r.system} {r.language}")
def test_compares_with_what_the_published_predictions_score(result):
    system = result.system.lower().replace("-shot", "shot").replace(" ", "-")
    scores = published_scores(system, result.language)

    for name in ("sentence_f1", "unanswerable_f1", "strict_f1", "shown_precision", "answered"):
        assert getattr(result, name) == round(getattr(scores, name), 1)


def test_compares_only_whole_splits_with_published_results():
    examples = dev("ar")

    assert [result.sentence_f1 for result in published_results(examples, "ar")] == [56.7]
    assert published_results(examples[1:], "ar") == []


def test_abstaining_inflates_the_authors_precision_but_not_ours():
    examples = [example("a"), example("b"), example("c"), example("d", answers=())]

    scores = score(examples, {"a": [], "b": [], "c": [], "d": []})

    assert scores.sentence_precision == 100
    assert (scores.strict_f1, scores.shown_precision, scores.answered) == (25, 0, 0)


def test_an_answer_to_an_unanswerable_question_lowers_only_our_precision():
    scores = score([example("a"), example("b", answers=())], {"a": [1], "b": [2]})

    assert (scores.sentence_precision, scores.shown_precision) == (100, 50)
    assert scores.unanswerable_f1 == 0
