"""Training, on a tiny model of the real architecture."""

import json
import shutil
from dataclasses import replace
from random import Random

import pytest
import torch
from transformers import XLMRobertaConfig, XLMRobertaForSequenceClassification
from typer.testing import CliRunner

from omos.cli.main import app
from omos.domain import InputError, Mode
from omos.evaluation.dataset import read_examples
from omos.inference.differences import apply_difference, save_difference
from omos.inference.model_files import READER_BASE_MODEL, fetch_model
from omos.reader.network import TaggerNetwork
from omos.reader.windows import WindowCutter
from omos.settings import Settings
from omos.training.page_lessons import draw_lessons
from omos.training.reader_trainer import fit, reader_plan
from omos.training.run import hold_out
from omos.training.topics import group_translations, with_wrong_pages
from omos.wiring.answering import build_reader

PLACES = ["Bad", "Zoo", "Kino", "Museum", "Theater", "Stadion", "Schloss", "Konzert"]
ANSWER = "Der Eintritt kostet"


def record(number, question="Was kostet das {place}?", **fields):
    place = PLACES[number]
    lines = [f"Das {place} hat im Saal {room} einen sehr schönen Blick." for room in range(24)]
    lines.insert(3 * number, f"{ANSWER} {number} Euro.")
    return {
        "id": number,
        "question": question.format(place=place),
        "context": "\n".join([place, *lines]),
        "answers": [3 * number + 1],
        "language": "de",
    } | fields


@pytest.fixture(scope="module")
def questions(tmp_path_factory):
    file = tmp_path_factory.mktemp("questions") / "train.json"
    unanswerable = [record(n, "Wem gehört das {place}?", id=f"u{n}", answers=[]) for n in range(8)]
    file.write_text(json.dumps([*map(record, range(8)), *unanswerable]))
    return file


@pytest.fixture(scope="module")
def topics(questions):
    return with_wrong_pages(group_translations(read_examples(questions)))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = XLMRobertaConfig(
        vocab_size=250_002, max_position_embeddings=514, num_hidden_layers=6, num_labels=1, **shape
    )
    torch.manual_seed(0)
    XLMRobertaForSequenceClassification(config).save_pretrained(folder / READER_BASE_MODEL.name)
    pieces = fetch_model(READER_BASE_MODEL) / "sentencepiece.bpe.model"
    shutil.copy(pieces, folder / READER_BASE_MODEL.name)
    return folder


@pytest.fixture(scope="module")
def base(models):
    return models / READER_BASE_MODEL.name


@pytest.fixture(scope="module")
def cutter(base):
    return WindowCutter(base)


class InterruptingCutter:
    def __init__(self, cutter, pages):
        self.cutter, self.pages_left = cutter, pages

    def cut(self, question, document):
        self.pages_left -= 1
        if self.pages_left < 0:
            raise InterruptedError
        return self.cutter.cut(question, document)


def fitted(base, cutter, topics, checkpoint, seed=1):
    torch.manual_seed(seed)
    network = TaggerNetwork(base)
    plan = replace(reader_plan(checkpoint.parent), checkpoint=checkpoint, checkpoint_seconds=0)
    fit(network, cutter, draw_lessons(topics, Random(seed)), plan)
    return network.cpu().tuned_parameters()


def test_an_interrupted_run_resumes_to_the_same_weights(base, cutter, topics, tmp_path):
    whole = fitted(base, cutter, topics, tmp_path / "whole.pt")
    with pytest.raises(InterruptedError):
        fitted(base, InterruptingCutter(cutter, 10), topics, tmp_path / "parts.pt")

    # Too few pages for a whole epoch, so this cannot have started again.
    resumed = fitted(base, InterruptingCutter(cutter, 16), topics, tmp_path / "parts.pt")

    torch.testing.assert_close(resumed, whole)
    with pytest.raises(InputError, match="other files, epochs or seed"):
        fitted(base, cutter, topics, tmp_path / "parts.pt", seed=2)


def test_the_stored_difference_restores_the_tuned_weights(base, cutter, topics, tmp_path):
    tuned = fitted(base, cutter, topics, tmp_path / "checkpoint.pt")
    restored = TaggerNetwork(base)

    save_difference(tuned, restored, tmp_path)
    apply_difference(restored, tmp_path)

    torch.testing.assert_close(restored.tuned_parameters(), tuned, atol=2e-6, rtol=0)


def test_cropped_lessons_keep_their_labels_on_the_right_lines(topics):
    lessons = [lesson for seed in range(20) for lesson in draw_lessons(topics, Random(seed))]

    assert any(len(lesson.document) < 26 for lesson in lessons if lesson.answers)
    for lesson in lessons:
        assert bool(lesson.answers) == (lesson.answerable == 1)
        assert all(lesson.document[index].startswith(ANSWER) for index in lesson.answers)


def test_a_questions_own_page_is_never_among_its_wrong_ones(topics):
    for topic in topics:
        assert bool(topic.wrong_pages) == bool(topic.original.answers)
        assert topic.original.lines not in topic.wrong_pages


def test_held_out_pages_are_not_trained_on(topics):
    training, held_out = hold_out(topics, seed=0)

    assert len(training) + len(held_out) == len(topics)
    assert {t.original.lines for t in training}.isdisjoint(t.original.lines for t in held_out)


def test_the_command_writes_a_reader_that_has_learnt(models, questions, tmp_path, monkeypatch):
    monkeypatch.setenv("OMOS_MODELS_DIR", str(models))
    arguments = ["train", str(questions), "--out", str(tmp_path), "--start=base", "--epochs=25"]

    CliRunner().invoke(app, arguments, catch_exceptions=False)

    reader = build_reader(Settings(reader_weights=tmp_path))
    example = read_examples(questions)[4]
    (reading,) = reader.read(example.question, [example.lines], Mode.BALANCED)
    assert reading.scores.index(max(reading.scores[1:])) == example.answers[0]
    assert {file.name for file in tmp_path.iterdir()} == {"calibration.json", "weights.safetensors"}
