import threading
from datetime import date

import pytest

from omos.domain import InputError
from omos.guide.sources.cms import CmsClient, CmsError
from omos.guide.sources.local_files import load_guides
from tests.support.cms import cut_off, event_entry, page_entry, replay_cms, shared_lists
from tests.support.loopback import Response
from tests.support.needs import shared_path

TODAY = date(2026, 3, 2)
PAGES = [page_entry("/stadt/de/hilfe/")]
ADDRESS = {"name": "Rathaus", "address": "Markt 1", "postcode": 12345, "town": "Musterstadt"}


@pytest.fixture
def cms():
    lists = {"stadt/de/pages": PAGES, "stadt/en/pages": [page_entry("/stadt/en/help/")]}
    with replay_cms(lists) as server:
        yield server


def fetch(cms, region="stadt", **limits):
    return CmsClient(cms.url, **limits).fetch_guide(region, today=TODAY)


def texts(page):
    return [line.text for line in page.lines]


def test_fetches_every_language_and_stays_out_of_the_statistics(cms):
    assert list(fetch(cms).pages) == ["/stadt/de/hilfe/", "/stadt/en/help/"]
    assert {request.headers["X-Integreat-Development"] for request in cms.requests} == {"true"}


def test_a_fetched_region_equals_its_exports():
    with replay_cms(shared_lists("lkaugsburg")) as cms:
        guide = CmsClient(f"{cms.url}/api/v3/").fetch_guide("lkaugsburg", today=TODAY)
    assert guide == load_guides([shared_path("data/integreat/lkaugsburg")])["lkaugsburg"]


def test_follows_redirects_and_does_without_places_and_events(cms):
    cms.lists["moved"] = PAGES
    cms.lists["stadt/de/pages"] = Response(status=302, headers={"Location": "/api/v3/moved"})
    cms.lists["stadt/de/events"] = cms.lists["stadt/de/locations"] = Response(status=404)
    assert "/stadt/de/hilfe/" in fetch(cms).pages


def test_a_place_reads_as_address_hours_and_contacts(cms):
    slots = [{"start": "08:00", "end": "12:00"}, {"start": "14:00", "end": "16:00"}]
    place = page_entry(
        "/stadt/de/locations/rathaus/",
        location=ADDRESS,
        opening_hours=[
            {"timeSlots": slots},
            {"appointmentOnly": True, "timeSlots": []},
            {"closed": True, "timeSlots": slots},
        ],
        contacts=[{"name": "Empfang", "phone_number": "030 23125 100", "email": None}],
    )
    cms.lists["stadt/de/locations"] = [place]
    regular = fetch(cms).pages[place["path"]]
    place["temporarily_closed"] = True
    closed = fetch(cms).pages[place["path"]]

    assert texts(regular) == [
        "Hier gibt es Hilfe.",
        "Adresse: Rathaus, Markt 1, 12345 Musterstadt",
        "Öffnungszeiten Montag: 08:00–12:00, 14:00–16:00",
        "Öffnungszeiten Dienstag: nur mit Termin",
        "Öffnungszeiten Mittwoch: geschlossen",
        "Empfang",
        "Telefon: 030 23125 100",
    ]
    assert texts(closed)[2:4] == ["Öffnungszeiten: vorübergehend geschlossen", "Empfang"]
    assert closed.version != regular.version


def test_a_series_of_events_gives_its_next_date_in_local_time(cms):
    cms.lists["stadt/de/events"] = [
        event_entry(f"/stadt/de/events/cafe${day}/", f"{day}T16:00:00Z", f"{day}T18:00:00Z")
        for day in ("2026-03-09", "2026-03-02", "2026-02-23")
    ]
    (event,) = (page for page in fetch(cms).pages.values() if page.expires)

    assert event.expires == TODAY
    assert texts(event) == ["Hier gibt es Hilfe.", "Termin: Montag, 2. März 2026, 17:00–19:00"]


@pytest.mark.parametrize(
    ("route", "reply", "cause"),
    [
        ("languages", Response(b"<h1>Not Found</h1>", status=404), "HTTP 404"),
        ("languages", [], "no page with text"),
        ("languages", [{"code": "../x"}], 'wrong "code"'),
        ("de/pages", Response(status=404), "HTTP 404"),
        ("en/pages", Response(status=503), "HTTP 503; try again later"),
        ("en/events", Response(status=500), "HTTP 500"),
        ("en/pages", cut_off(PAGES), "was cut off"),
        ("en/pages", Response(b'[{"path": "/stadt'), "not complete"),
        ("en/pages", Response(b"\xff\xfe"), "not UTF-8"),
        ("en/pages", {"error": "?"}, "not an Integreat export"),
        ("en/events", PAGES, 'has no "event"'),
        ("en/pages", [page_entry("/dorf/en/help/")], "pages of dorf"),
        ("en/pages", Response(status=302, headers={"Location": "."}), "in circles"),
    ],
)
def test_any_failed_reply_fails_the_whole_fetch_with_its_cause(cms, route, reply, cause):
    cms.lists[f"stadt/{route}"] = reply
    with pytest.raises(CmsError, match=cause):
        fetch(cms)


def test_gives_up_on_a_reply_that_does_not_come(cms):
    released = threading.Event()
    cms.lists["stadt/languages"] = lambda: released.wait(30) and []
    with pytest.raises(CmsError, match=r"longer than 0\.2 seconds"):
        fetch(cms, deadline_seconds=0.2)
    released.set()


def test_refuses_a_reply_beyond_the_size_limit(cms):
    with pytest.raises(CmsError, match="larger than the limit of 100 bytes"):
        fetch(cms, max_reply_bytes=100)


def test_says_when_the_cms_is_down():
    with replay_cms({}) as stopped:
        pass
    with pytest.raises(CmsError, match="cannot be reached"):
        fetch(stopped)


def test_a_wrong_region_or_address_is_refused_before_any_request(cms):
    with pytest.raises(InputError, match="not a region's name"):
        fetch(cms, "../stadt")
    with pytest.raises(InputError, match="not a web address"):
        CmsClient(cms.url.removeprefix("http://")).fetch_guide("stadt", today=TODAY)
    assert cms.requests == []
