import json

import pytest

from omos.domain import InputError
from omos.evaluation.dataset import read_examples, read_predictions
from tests.evaluation.scripted import example, record, write_json


def test_splits_the_context_at_newlines_only(tmp_path):
    context = "Titel\r\nEins\u2028zwei\n\nDrei"
    path = write_json(tmp_path / "gold.json", [record(context=context, answers=[3, 1, 3])])

    [read] = read_examples(path)

    assert read.lines == ("Titel", "Eins\u2028zwei", "", "Drei")
    assert read.answers == (1, 3)


@pytest.mark.parametrize("written", [52, 52.0, "52", " 52 "])
def test_reads_an_id_however_it_is_written(tmp_path, written):
    path = tmp_path / "gold.json"
    path.write_text(json.dumps([record(written, pageId=written)]), encoding="utf-16")

    [read] = read_examples(path)

    assert (read.id, read.page_id) == ("52", "52")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ([], "no list of questions"),
        ({"1": [1]}, "no list of questions"),
        ([record(), 5], "entry 2 of .* as a JSON object"),
        ([{"id": 1}], 'missing "question"'),
        ([record(question=" ")], 'Correct "question" in entry 1'),
        ([record(answers=None)], 'Correct "answers"'),
        ([record(answers=[True])], "true or false"),
        ([record(answers=[3])], "lines 0 to 2, not 3"),
        ([record(1), record("1")], "id 1 occurs twice"),
    ],
)
def test_names_what_is_wrong_with_a_gold_file(tmp_path, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read_examples(write_json(tmp_path / "gold.json", content))


def test_ignores_predictions_for_other_ids_whatever_they_hold(tmp_path):
    path = write_json(tmp_path / "predictions.json", {"1": [2, "1", 2], "99": "nonsense"})

    assert read_predictions(path, [example("1")]) == {"1": (1, 2)}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ({"1": []}, r"no prediction for 1 of the 2 gold questions \(id 2\)"),
        ({"1": [], "2": None}, "question 2"),
        ({"1": [-1], "2": []}, "question 1"),
        ([[1], [2]], "one JSON object"),
    ],
)
def test_refuses_missing_and_malformed_predictions(tmp_path, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read_predictions(write_json(tmp_path / "p.json", content), [example("1"), example("2")])
