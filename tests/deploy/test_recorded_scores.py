import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from omos.cli.main import main
from tests.evaluation.scripted import record, write_json
from tests.support.chat_fixtures import *  # noqa: F403


@pytest.fixture
def score(tmp_path, monkeypatch, settings):
    """Score a prediction for one question whose answer is line 1, and return the exit code."""

    def run(dataset, lines, *options):
        write_json(tmp_path / dataset, [record(1, answers=[1])])
        (tmp_path / "predictions.json").write_text(json.dumps({"1": lines}))
        files = ["--gold", tmp_path / dataset, "--predictions", tmp_path / "predictions.json"]
        monkeypatch.setattr("sys.argv", ["omos", "eval", "score", *map(str, files), *options])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    return run


def exported_f1(client, dataset):
    wanted = {"evaluation": "score", "dataset": dataset, "metric": "strict_f1"}
    families = text_string_to_metric_families(client.get("/metrics").text)
    return [sample.value for f in families for sample in f.samples if sample.labels == wanted]


def test_the_gateway_exports_the_last_recorded_run_even_if_it_failed_its_gate(
    score, client, monkeypatch
):
    assert score("recorded.json", [1]) == 0
    assert exported_f1(client, "recorded.json") == []

    monkeypatch.setenv("OMOS_RECORD_EVALUATIONS", "true")
    assert score("recorded.json", [1]) == 0
    assert exported_f1(client, "recorded.json") == [100]

    assert score("recorded.json", [2], "--fail-under", "50") == 1
    assert exported_f1(client, "recorded.json") == [0]


def test_an_unusable_database_is_reported_before_the_run(score, monkeypatch, tmp_path, capsys):
    (tmp_path / "other.db").write_text("This is not a database, though it is long enough." * 9)
    monkeypatch.setenv("OMOS_DATABASE_URL", f"sqlite:///{tmp_path / 'other.db'}")
    monkeypatch.setenv("OMOS_RECORD_EVALUATIONS", "true")

    assert score("unrecorded.json", [1]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "OMOS_DATABASE_URL" in printed.err
