import json
import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from omos.cli.main import main
from omos.domain import InputError
from omos.settings import load_settings
from omos.wiring.guides import guide_of
from tests.support.cms import page_entry, replay_cms
from tests.support.loopback import Response
from tests.support.needs import REPOSITORY


@pytest.fixture(autouse=True)
def cms(monkeypatch, tmp_path):
    lists = {
        "stadt/de/pages": [page_entry("/stadt/de/amt/")],
        "stadt/en/pages": [page_entry("/stadt/en/office/")],
    }
    with replay_cms(lists) as cms:
        monkeypatch.setenv("OMOS_CMS_URL", cms.url)
        monkeypatch.setenv("OMOS_DATA_DIR", str(tmp_path / "data"))
        yield cms


@pytest.fixture
def omos(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["omos", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def pages(tmp_path):
    file = tmp_path / "pages.json"
    file.write_text(json.dumps([page_entry("/dorf/de/amt/")]))
    return file


@contextmanager
def serving(*flags):
    command = [sys.executable, "-m", "tests.support.scripted_omos", "serve", "--port", "0", *flags]
    options = {"cwd": REPOSITORY, "env": os.environ, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def regions_of(process):
    url = next(line for line in process.stderr if line.startswith("Chat:")).split()[-1]
    listed = httpx.get(f"{url}api/v1/regions", timeout=60, trust_env=False).json()
    return [entry["region"] for entry in listed]


def test_sync_list_and_remove(omos, pages):
    assert omos("guide", "sync", "Stadt") == (0, "stadt: updated, 2 pages in de en\n")
    assert omos("guide", "sync", "--pages", pages) == (0, "dorf: updated, 1 pages in de\n")
    assert omos("guide", "sync") == (0, "stadt: unchanged, 2 pages in de en\n")
    rows = [line.split()[:3] for line in omos("guide", "list")[1].splitlines()[1:]]
    assert rows == [["dorf", "files", "1"], ["stadt", "cms", "2"]]
    assert list(guide_of(load_settings(), "dorf").pages) == ["/dorf/de/amt/"]

    assert omos("guide", "remove", "dorf")[0] == 0
    assert omos("guide", "remove", "dorf")[0] == 2
    with pytest.raises(InputError, match="omos guide sync dorf"):
        guide_of(load_settings(), "dorf")


def test_a_failed_sync_says_what_to_do_and_shows_in_the_list(omos, cms):
    omos("guide", "sync", "stadt")
    cms.lists["stadt/en/pages"] = []
    code, output = omos("guide", "sync")

    assert code == 1
    assert output.endswith("omos guide sync stadt --accept-shrink\n")
    assert "0 of 1 pages in en" in omos("guide", "list")[1]
    assert omos("guide", "sync", "stadt", "--accept-shrink")[0] == 0


def test_one_unknown_region_does_not_stop_the_others(omos):
    code, output = omos("guide", "sync", "nirgendwo", "stadt")

    assert code == 2
    assert "stadt: updated" in output


@pytest.mark.parametrize("arguments", [(), ("../x",), ("stadt", "--sample"), ("--accept-shrink",)])
def test_unusable_arguments_are_refused_before_any_request(omos, cms, arguments):
    assert omos("guide", "sync", *arguments)[0] == 2
    assert cms.requests == []


def test_serve_fetches_a_region_and_later_starts_without_the_cms(cms, pages, monkeypatch):
    with serving("--region", "stadt") as process:
        assert regions_of(process) == ["stadt"]

    cms.lists["stadt/languages"] = Response(status=503)
    monkeypatch.setenv("OMOS_REGIONS", "stadt")
    with serving() as process:
        assert regions_of(process) == ["stadt"]
    with serving("--pages", pages) as process:
        assert regions_of(process) == ["dorf"]


def test_serve_with_no_guide_at_all_stops_with_the_cause(cms):
    cms.lists["stadt/languages"] = Response(status=503)
    with serving("--region", "stadt") as process:
        assert "HTTP 503" in process.stderr.read().splitlines()[-1]
        assert process.wait() == 1
