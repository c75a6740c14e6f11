import json
import os
import subprocess
import sys

import pytest

from tests.support.loopback import Response, loopback_server
from tests.support.needs import REPOSITORY

DEPOSIT = "Wie hoch darf die Kaution sein?"


def omos(*arguments, cwd=None, **environment):
    command = [sys.executable, "-c", "from omos.cli.main import main; main()", *arguments]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=cwd, env=os.environ | environment
    )


def test_a_batch_prints_one_result_a_line_in_order(tmp_path):
    lines = [
        {"text": DEPOSIT, "ui_language": "de", "kind": "ignored"},
        {"text": " ", "ui_language": "en"},
        {"text": "Where do I apply for it?", "ui_language": "en", "history": ["child benefit"]},
        {"text": "Дякую!", "ui_language": "uk"},
    ]
    batch = tmp_path / "batch.jsonl"
    batch.write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-16")

    run = omos("ask", "--batch", batch)

    deposit, blank, follow_up, thanks = map(json.loads, run.stdout.splitlines())
    assert list(deposit) == [
        *("outcome", "reason", "handoff", "need", "choices", "message", "priority", "about"),
        *("language", "quotes", "candidates", "seconds"),
    ]
    assert {"text", "original", "path", "title", "url"} <= set(deposit["quotes"][0])
    assert deposit["candidates"][0] == deposit["quotes"][0]["path"] == "/musterstadt/de/kaution/"
    assert (blank["outcome"], blank["reason"]) == ("no_answer", "unclear")
    assert follow_up["quotes"][0]["path"] == "/musterstadt/en/kindergeld/"
    assert (thanks["outcome"], thanks["language"]) == ("smalltalk", "uk")
    assert run.returncode == 2
    assert "Line 2" in run.stderr


def test_the_wheel_answers_from_another_folder_in_an_ascii_terminal(tmp_path):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, REPOSITORY], check=True)

    run = omos("ask", DEPOSIT, cwd=tmp_path, PYTHONPATH=str(site), PYTHONIOENCODING="ascii")

    assert "höchstens drei Kaltmieten" in run.stdout
    assert "https://example.org/musterstadt/de/kaution/" in run.stdout
    assert (site / "omos" / "inference" / "shipped" / "weights.safetensors").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either a question or --batch"),
        ([" "], "is empty"),
        (["x" * 4001], "at most 4,000"),
        ([b"Geb\xfchr"], "not valid UTF-8"),
        (["--pages", "nowhere.json", DEPOSIT], "nowhere.json"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, cause):
    run = omos("ask", *arguments)

    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert len(run.stderr.splitlines()) == 1


def test_a_model_that_cannot_be_downloaded_gets_one_sentence(tmp_path):
    with loopback_server(lambda request: Response(status=404)) as hub:
        run = omos("ask", DEPOSIT, HF_ENDPOINT=hub.url, HF_HUB_CACHE=str(tmp_path))

    assert run.returncode == 1
    assert "could not be downloaded" in run.stderr
    assert len(run.stderr.splitlines()) == 1
