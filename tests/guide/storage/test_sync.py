import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, timedelta

import pytest
from fastapi.testclient import TestClient

from omos.domain import InputError
from omos.gateway.app import create_app
from omos.guide.sources.cms import CmsClient
from omos.guide.storage.library import GuideLibrary
from omos.guide.storage.snapshots import (
    Source,
    load_guide,
    pack,
    remove_guide,
    store_guide,
    stored_guides,
)
from omos.guide.storage.sync import GuideSync
from omos.guide.storage.sync_schedule import sync_states
from tests.support.chat import eventually, running_product
from tests.support.cms import cut_off, event_entry, page_entry, replay_cms, shared_lists
from tests.support.desk import Staff
from tests.support.loopback import Response
from tests.support.stages import GUIDES, REGION

GERMAN = [page_entry(f"/stadt/de/seite-{number}/") for number in range(12)]
ENGLISH = [page_entry("/stadt/en/page/")]
PLACE = page_entry("/stadt/de/locations/amt/")
EVENT = event_entry("/stadt/de/events/fest/", "2026-03-04T10:00+01:00", "2026-03-04T12:00+01:00")
LISTS = {
    "stadt/de/pages": GERMAN,
    "stadt/en/pages": ENGLISH,
    "stadt/de/locations": [PLACE],
    "stadt/de/events": [EVENT],
}


@pytest.fixture
def cms():
    with replay_cms(LISTS) as cms:
        yield cms


@pytest.fixture
def syncing(database, cms):
    """With the region fetched once."""
    syncing = GuideSync(database, CmsClient(cms.url), timedelta(hours=1), UTC)
    assert syncing.sync("stadt").changed
    return syncing


def paths(database, region="stadt"):
    with database.reading() as db:
        return set(load_guide(db, region).pages)


def failures(database):
    with database.reading() as db:
        return sync_states(db)["stadt"].failures


def test_a_deleted_page_goes_and_an_unchanged_guide_stays(syncing, cms, database):
    assert not syncing.sync("stadt").changed
    cms.lists["stadt/de/pages"] = GERMAN[1:]

    assert syncing.sync("stadt").changed
    assert paths(database) == {page["path"] for page in (*GERMAN[1:], *ENGLISH, PLACE, EVENT)}


@pytest.mark.parametrize(
    ("route", "reply"),
    [
        ("stadt/languages", Response(status=404)),
        ("stadt/languages", []),
        ("stadt/de/pages", Response(status=503)),
        ("stadt/de/pages", Response(status=404)),
        ("stadt/de/pages", cut_off(GERMAN)),
        ("stadt/de/pages", Response(b"<html>Wartung</html>")),
        ("stadt/de/pages", GERMAN[:5]),
        ("stadt/de/pages", [page_entry("/dorf/de/fremd/")]),
    ],
)
def test_a_bad_reply_keeps_the_last_good_guide_until_a_good_one(
    syncing, cms, database, route, reply
):
    good = paths(database)
    cms.lists[route] = reply
    assert syncing.sync("stadt").fault
    assert (paths(database), failures(database)) == (good, 1)

    cms.lists = dict(LISTS)
    assert not syncing.sync("stadt").fault
    assert failures(database) == 0


def test_a_guide_cannot_vanish_in_steps_until_that_is_accepted(syncing, cms, database, clock):
    def sync(pages, **options):
        clock.advance(days=10)
        cms.lists["stadt/de/pages"] = [page_entry(f"/stadt/de/{n}/") for n in range(pages)]
        return syncing.sync("stadt", **options)

    assert [sync(pages).changed for pages in (25, 13, 7)] == [True, True, False]
    assert "1 of 25 pages in de" in str(sync(1).fault)

    assert sync(1, accept_shrink=True).changed
    assert not sync(1).fault


def test_a_size_of_over_30_days_ago_is_no_measure(syncing, cms, clock):
    cms.lists["stadt/de/pages"] = GERMAN[:7]
    syncing.sync("stadt")
    cms.lists["stadt/de/pages"] = GERMAN[:4]

    clock.advance(days=30)
    assert syncing.sync("stadt").fault
    clock.advance(days=1)
    assert not syncing.sync("stadt").fault


@pytest.mark.parametrize(
    ("route", "reply", "gone", "is_reported"),
    [
        ("stadt/languages", [{"code": "de"}], ENGLISH[0], True),
        ("stadt/en/pages", [], ENGLISH[0], True),
        ("stadt/en/pages", Response(status=404), ENGLISH[0], True),
        ("stadt/de/locations", Response(status=404), PLACE, True),
        ("stadt/de/events", [], EVENT, False),
    ],
)
def test_a_dropped_language_place_or_event_goes_and_holds_nothing_up(
    syncing, cms, database, route, reply, gone, is_reported
):
    before = paths(database)
    cms.lists |= {route: reply, "stadt/de/pages": GERMAN[1:]}

    assert bool(syncing.sync("stadt").fault) is is_reported
    assert before - paths(database) == {gone["path"], GERMAN[0]["path"]}


def test_staff_are_told_of_a_silent_source_and_after_90_days_it_is_not_quoted(
    syncing, database, clock, backend
):
    library = GuideLibrary(database)
    library.offer_at_once()
    client = TestClient(create_app(replace(backend, guides=library)))

    def after(days):
        clock.advance(days=days)
        library.refresh()
        admin = Staff.signed_in(client, f"Admin{days}", "admin", ("stadt",))
        is_quoted = library["stadt"].pages[GERMAN[0]["path"]].expires is None
        return "was last updated" in admin.text("/cases"), is_quoted

    assert [after(days) for days in (2, 1, 87)] == [(False, True), (True, True), (True, True)]
    assert after(0.1) == (True, False)
    syncing.sync("stadt")
    assert after(0) == (False, True)


def test_an_event_that_is_over_is_no_loss(syncing, cms, database, clock):
    clock.advance(days=2, hours=4)
    cms.lists["stadt/de/events"] = []

    assert not syncing.sync("stadt").fault
    assert EVENT["path"] not in paths(database)


def test_an_unknown_region_is_the_operators_slip(syncing):
    assert isinstance(syncing.sync("nirgendwo").fault, InputError)


def test_a_stalling_cms_is_given_up_at_the_overall_deadline(syncing, cms, database):
    released = threading.Event()
    cms.lists["stadt/en/pages"] = lambda: released.wait(60) and []
    hasty = GuideSync(database, CmsClient(cms.url, total_seconds=0.3), timedelta(hours=1), UTC)
    fault = hasty.sync("stadt").fault
    released.set()

    assert "longer than 0.3 seconds for stadt" in str(fault)


def test_one_replica_fetches_when_due_and_sooner_after_a_failure(syncing, cms, clock):
    def fetches(**span):
        clock.advance(**span)
        cms.requests.clear()
        with ThreadPoolExecutor(4) as replicas:
            list(replicas.map(lambda _: syncing.sync_due((), None), range(4)))
        return sum("languages" in request.path for request in cms.requests)

    assert (fetches(minutes=59), fetches(minutes=1)) == (0, 1)
    cms.lists["stadt/de/pages"] = Response(status=500)
    assert (fetches(hours=1), fetches(minutes=4), fetches(minutes=1)) == (1, 0, 1)


def test_the_schedule_leaves_imported_files_and_unserved_regions_alone(
    syncing, cms, database, clock
):
    with database.writing() as db:
        store_guide(db, pack(GUIDES[REGION]), Source.FILES)
    clock.advance(days=1)
    cms.requests.clear()
    syncing.sync_due([REGION], among=[REGION])

    assert cms.requests == []


def test_a_region_that_is_removed_during_its_fetch_stays_removed(syncing, cms, database):
    def remove_meanwhile():
        with database.writing() as db:
            remove_guide(db, "stadt")
        return ENGLISH

    cms.lists["stadt/en/pages"] = remove_meanwhile
    syncing.sync("stadt")

    with database.reading() as db:
        assert stored_guides(db) == {}


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_published_guide_arrives_through_redirects_and_is_stored_whole(database, clock):
    lists = shared_lists("lkaugsburg")
    lists["moved"] = lists["lkaugsburg/en/pages"]
    lists["lkaugsburg/en/pages"] = Response(status=302, headers={"Location": "/api/v3/moved"})
    with replay_cms(lists) as cms:
        syncing = GuideSync(database, CmsClient(cms.url), timedelta(hours=1), UTC)
        syncing.sync("lkaugsburg")
        cms.lists["moved"] = cut_off(lists["moved"])
        assert "cut off" in str(syncing.sync("lkaugsburg").fault)

    entries = (*lists["lkaugsburg/de/pages"], *lists["moved"])
    assert len(paths(database, "lkaugsburg")) == len(entries)


def test_a_running_product_follows_the_cms_and_reports_failures(settings, stages, cms):
    live = {"regions": ("stadt",), "cms_url": cms.url, "guide_sync_minutes": 0.001}
    with running_product(settings.model_copy(update=live), lambda: stages, {}) as product:
        eventually(lambda: product.client.get("/api/v1/regions/stadt").is_success)
        cms.lists["stadt/de/pages"] = GERMAN[1:]
        eventually(lambda: GERMAN[0]["path"] not in stages.guides["stadt"].pages)
        assert 'omos_guide_sync_failures{region="stadt"} 0' in product.client.get("/metrics").text

        cms.lists["stadt/de/pages"] = Response(status=500)
        eventually(lambda: 'failures{region="stadt"} 0' not in product.client.get("/metrics").text)
        assert 'omos_guide_age_seconds{region="stadt"}' in product.client.get("/metrics").text
        assert GERMAN[1]["path"] in product.backend.guides["stadt"].pages
