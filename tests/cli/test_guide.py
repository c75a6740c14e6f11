import json
import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from omos.cli.main import main
from omos.domain import Guide, InputError
from omos.guide.sources.local_files import load_guides
from omos.guide.storage.paths import record_paths
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.settings import load_settings
from omos.store.conversations import create_conversation
from omos.wiring.guides import opened_database
from omos.wiring.installed_guides import default_regions, guide_of, unstored_guides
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


def test_the_list_asks_for_no_sync_while_files_are_served(omos, pages):
    assert "No guide is stored" in omos("guide", "list")[1]
    with opened_database(load_settings()) as database, database.writing() as db:
        record_paths(db, [Guide("dorf", {})], [pages])

    assert omos("guide", "list") == (0, f"dorf: omos serve reads it from {pages}\n")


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


@pytest.mark.parametrize("is_stored", [True, False], ids=["stored", "served from files"])
def test_an_import_that_loses_most_of_the_guide_changes_nothing(omos, pages, tmp_path, is_stored):
    whole, other = tmp_path / "whole.json", tmp_path / "other.json"
    whole.write_text(json.dumps([page_entry(f"/dorf/de/{number}/") for number in range(20)]))
    other.write_text(json.dumps([page_entry("/weiler/de/amt/")]))
    if is_stored:
        omos("guide", "sync", "--pages", whole)
    else:
        with opened_database(load_settings()) as database, database.writing() as db:
            record_paths(db, [Guide("dorf", {})], [whole])

    code, output = omos("guide", "sync", "--pages", other, "--pages", pages)

    assert (code, "only 1 of 20 pages in de for dorf" in output) == (1, True)
    assert default_regions(load_settings()) == {"dorf"}
    assert len(guide_of(load_settings(), "dorf").pages) == 20
    assert omos("guide", "sync", "--pages", pages, "--accept-shrink")[0] == 0
    assert omos("guide", "sync", "--pages", pages)[0] == 0


def test_a_small_file_that_is_served_hides_no_stored_guide_from_the_check(omos, pages, tmp_path):
    whole = tmp_path / "whole.json"
    whole.write_text(json.dumps([page_entry(f"/dorf/de/{number}/") for number in range(20)]))
    with opened_database(load_settings()) as database, database.writing() as db:
        store_guide(db, pack(load_guides([whole])["dorf"]), Source.FILES)
        record_paths(db, [Guide("dorf", {})], [pages])

    assert "only 1 of 20 pages" in omos("guide", "sync", "--pages", pages)[1]


def test_a_restart_without_flags_serves_what_is_stored_and_recorded(omos, pages):
    with serving("--pages", pages) as process:
        assert regions_of(process) == ["dorf"]
    omos("guide", "sync", "stadt")

    with serving() as process:
        assert regions_of(process) == ["dorf", "stadt"]
    assert list(guide_of(load_settings(), "dorf").pages) == ["/dorf/de/amt/"]
    assert omos("region", "set", "dorf", "--name", "Dorf")[0] == 0


def test_the_sample_is_for_an_empty_installation_only(omos, pages):
    settings, notices = load_settings(), []
    assert list(unstored_guides(settings, notices.append)) == ["musterstadt"]
    with opened_database(settings) as database, database.writing() as db:
        record_paths(db, [Guide("dorf", {})], [pages])
        create_conversation(db, "dorf", "de")
    pages.unlink()

    assert unstored_guides(settings, notices.append) == {}
    assert "pages.json" in notices[0]
    assert "pages.json is gone" in omos("doctor")[1]
    assert omos("guide", "remove", "dorf")[0] == 0
    assert unstored_guides(settings, notices.append) == {}


def test_ask_does_not_fall_back_on_the_sample_where_regions_are_set(omos, monkeypatch):
    monkeypatch.setenv("OMOS_REGIONS", "stadt")

    code, output = omos("ask", "Wie hoch darf die Kaution sein?")

    assert (code, "omos guide sync stadt" in output) == (2, True)


def test_a_mistyped_region_or_folder_takes_no_settings_and_no_staff(omos, tmp_path):
    omos("guide", "sync", "stadt")
    elsewhere = tmp_path / "dtaa"

    for command in ("region set stdat --name X", "account invite a@b.example --name A --region x"):
        code, output = omos(*command.split())
        assert (code, "only stadt" in output) == (2, True)
    assert omos("region", "set", "stadt", "--name", "X", "--data-dir", elsewhere)[0] == 2
    assert not elsewhere.exists()


def test_staff_can_be_invited_before_the_first_guide(omos):
    assert omos("account", "invite", "a@b.example", "--name", "A", "--region", "stadt")[0] == 0


def test_the_sheet_names_each_needs_sections_or_that_there_are_none(omos):
    code, shown = omos("guide", "sheet", "--need", "deposit", "--need", "hospice")

    assert code == 0
    assert "The guide serves 1 of 2 needs." in shown
    assert "[hospice]\n    not in this guide" in shown
    assert "/de/kaution/" in shown.partition("[deposit]")[2]


def test_the_sheet_refuses_an_unknown_need(omos):
    code, shown = omos("guide", "sheet", "--need", "kaution")

    assert code == 2
    assert "no need or topic 'kaution'" in shown
