import json
import sys
from types import SimpleNamespace

import pytest

from omos.cli.main import main
from omos.settings import load_settings
from tests.support.browser import open_page, page  # noqa: F401
from tests.support.chat_fixtures import *  # noqa: F403
from tests.support.llm import llm_server
from tests.workshop.scripted import ScriptedModel


@pytest.fixture
def model(monkeypatch):
    """An LLM server that the settings name. Without this fixture there is none."""
    script = ScriptedModel()
    with llm_server(script.reply) as server:
        monkeypatch.setenv("OMOS_LLM_URL", server.url)
        monkeypatch.setenv("OMOS_LLM_MODEL", "scripted")
        yield script


@pytest.fixture
def settings(request, monkeypatch, database_url):
    if "model" in request.fixturenames:
        request.getfixturevalue("model")
    monkeypatch.setenv("OMOS_DATABASE_URL", database_url)
    return load_settings()


@pytest.fixture
def omos(settings, tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, on the test's database."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMOS_CACHE_DIR", str(tmp_path / "cache"))

    def run(command, *more):
        monkeypatch.setattr(sys, "argv", ["omos", *command.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err, json=lambda: json.loads(out))

    return run
