import json
import sys
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from omos.cli.main import main
from omos.reader.ports import ReaderError
from tests.evaluation.scripted import (
    REGION,
    ScriptedPipeline,
    ScriptedReader,
    path_of,
    record,
    write_json,
)
from tests.support.loopback import Response, loopback_server
from tests.support.needs import shared_path

SCORE = "score --gold gold.json --predictions predictions.json"


@pytest.fixture(autouse=True)
def publisher(monkeypatch):
    with loopback_server(lambda request: Response([record()])) as server:
        monkeypatch.setenv("OMOS_DATASET_URL", server.url)
        yield server


@pytest.fixture
def parts(monkeypatch):
    """Scripted parts in place of the models."""
    parts = SimpleNamespace(
        reader=ScriptedReader(lambda question, lines, mode: ((1,), 0.9)),
        pipeline=ScriptedPipeline({"Was kostet der Kurs?": [path_of("kurse")]}),
    )
    wiring = SimpleNamespace(
        build_reader=lambda settings: parts.reader,
        build_retriever=lambda settings, guides: parts.pipeline,
        build_pipeline=lambda settings, guides, translator: parts.pipeline,
    )
    monkeypatch.setitem(sys.modules, "omos.wiring.answering", wiring)
    return parts


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, parts):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMOS_CACHE_DIR", str(tmp_path / "cache"))
    gold = [
        record(1, city=REGION, pageId=7),
        record(2, question="Und wo?", answers=[1, 2], city=REGION, pageId=7),
        record(3, question="Wann?", answers=[]),
    ]
    write_json(tmp_path / "gold.json", gold)
    write_json(tmp_path / "predictions.json", {"1": [1], "2": [], "3": [], "404": [5]})
    page = {"id": 7, "path": path_of("kurse"), "title": "Kurse", "content": "<p>Kostenlos.</p>"}
    write_json(tmp_path / "pages.json", [page])

    def run(command, *more):
        monkeypatch.setattr(sys, "argv", ["omos", "eval", *command.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err, json=lambda: json.loads(out))

    return run


def test_score_prints_the_fixed_keys_as_plain_numbers(run):
    result = run(f"{SCORE} --json").json()

    assert result["sentence"] == {"precision": 100, "recall": 50, "f1": 66.6667}
    assert result["unanswerable"] == {"precision": 50, "recall": 100, "f1": 66.6667}
    assert result["strict_f1"] == 66.6667


def test_the_table_and_the_report_compare_with_the_published_results(run, tmp_path):
    predictions = shared_path("data/published-predictions/deberta-v3-large_dev_en.json")
    data = shared_path("data/omos-qa")

    result = run(
        "score --language en --report new/r.html --predictions", predictions, "--data", data
    )

    for text in (result.out, (tmp_path / "new/r.html").read_text(encoding="utf-8")):
        assert "65.3" in text
        assert "Mixtral-8x7B" in text


@pytest.mark.parametrize(
    ("gate", "code"),
    [
        ("66", 0),
        ("67", 1),
        ("answered=50", 0),
        ("sentence_recall=50.1", 1),
        ("answered=51 --fail-under strict_f1=10", 1),
    ],
)
def test_the_gate_decides_the_exit_code_after_writing_everything(run, tmp_path, gate, code):
    result = run(f"{SCORE} --json --save-metrics m.prom --fail-under {gate}")

    assert (result.code, result.json()["count"]) == (code, 3)
    scores, _ = text_string_to_metric_families((tmp_path / "m.prom").read_text())
    assert {each.labels["metric"]: each.value for each in scores.samples}["answered"] == 50


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--fail-under f2=50", "choose from sentence.precision"),
        ("--fail-under nan", "percentage"),
        ("--fail-under 0.6", "percentage"),
        ("--save-predictions gold.json", "overwritten"),
        ("--report gold.json/report.html", "Cannot write"),
        ("--split train", "leave out"),
        ("--threshold 0.3", "--unanswerability explicit"),
    ],
)
def test_refuses_bad_options_before_the_long_run(run, parts, options, complaint):
    result = run(f"reader --gold gold.json {options}")

    assert (result.code, result.out, parts.reader.asked) == (2, "", [])
    assert complaint in result.err


def test_saved_predictions_score_the_same_as_the_run(run, parts):
    parts.reader.script = lambda question, lines, mode: ((1,) if mode == "balanced" else (), 0.5)

    cautious = run("reader --gold gold.json --json").json()
    balanced = run(
        "reader --gold gold.json --json --mode balanced --save-predictions p.json"
    ).json()
    rescored = run("score --gold gold.json --predictions p.json --json").json()

    assert (cautious["answered"], balanced["answered"]) == (0, 100)
    assert rescored["sentence"] == balanced["sentence"]


@pytest.mark.parametrize(
    ("version", "options", "read_again"),
    [("scripted-1", "", 1), ("scripted-2", "", 3), ("scripted-1", "--mode balanced", 3)],
)
def test_resumes_only_with_the_same_model_and_mode(run, parts, version, options, read_again):
    def fail_last(question, lines, mode):
        if question == "Wann?":
            raise ReaderError("The server is down; start it.")
        return (1,), 0.9

    parts.reader = ScriptedReader(fail_last)
    assert run("reader --gold gold.json").code == 1
    parts.reader = ScriptedReader(lambda *_: ((), 0.1), version)

    assert run(f"reader --gold gold.json {options}").code == 0
    assert len(parts.reader.asked) == read_again


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ("", ["dev_de.json"]),
        ("--split test --language uk", ["test_uk.json"]),
        ("--split train --retranslated fr", ["train_de_retranslated_fr.json"]),
        ("--question-language ar", ["dev_de.json", "dev_ar.json"]),
    ],
)
def test_downloads_the_files_of_the_chosen_setting(run, publisher, options, files):
    assert run(f"reader --json {options}").json()["strict_f1"] == 100
    assert [request.path.rpartition("/")[2] for request in publisher.requests] == files


def test_replays_the_retriever_and_the_pipeline_on_answerable_questions(run):
    retriever = run("retriever --gold gold.json --pages pages.json --json").json()
    pipeline = run("pipeline --gold gold.json --pages pages.json --remove own --json").json()

    assert (retriever["count"], retriever["top_3"]) == (2, 50)
    assert (pipeline["answered"], pipeline["from_gold_page"]) == (50, 100)
    assert pipeline["abstains_without"] == {"own": 100}


def test_replays_messages_and_prints_their_kinds_as_text(run, tmp_path):
    line = {"text": "Was kostet der Kurs?", "expect": "no_answer", "kind": "[/odd]"}
    (tmp_path / "messages.jsonl").write_text(json.dumps(line), encoding="utf-16")

    result = run("messages messages.jsonl --pages pages.json --fail-under expected.no_answer=80")

    assert "[/odd]" in result.out
    assert (result.code, "expected.no_answer is 0.00, under 80" in result.err) == (1, True)
