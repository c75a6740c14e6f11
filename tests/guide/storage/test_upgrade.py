"""A guide that was stored before lines had links and ranks."""

import json
import zlib
from datetime import UTC, timedelta

from omos.domain import Link
from omos.guide.sections import sections_of
from omos.guide.sources.cms import CmsClient
from omos.guide.storage.snapshots import Snapshot, Source, load_guide, store_guide
from omos.guide.storage.sync import GuideSync
from tests.support.cms import page_entry, replay_cms

PATH = "/stadt/de/bad/"
CONTENT = (
    '<h2>Preise</h2><p>Es kostet 4<sup>1</sup> Euro.</p><h3>Kinder</h3><a href="../k/">Karte</a>'
)
STORED_PAGE = {
    "path": PATH,
    "region": "stadt",
    "language": "de",
    "title": "Bad",
    "url": f"https://integreat.app{PATH}",
    "lines": [
        {"text": "Preise", "kind": "heading", "block": 0},
        {"text": "Es kostet 41 Euro.", "kind": "sentence", "block": 1},
        {"text": "Kinder", "kind": "heading", "block": 2},
        {"text": "Karte", "kind": "sentence", "block": 3},
    ],
    "updated": None,
    "keywords": "",
    "parent_titles": [],
    "translations": {},
    "version": "a585610dd0210684",
    "expires": None,
}


def stored_page(database):
    with database.reading() as db:
        return load_guide(db, "stadt").pages[PATH]


def test_it_opens_with_sections_and_its_next_sync_reads_the_pages_anew(database):
    content = zlib.compress(json.dumps({"region": "stadt", "pages": {PATH: STORED_PAGE}}).encode())
    old = Snapshot(region="stadt", version="6896", page_count=1, languages=("de",), content=content)
    with database.writing() as db:
        store_guide(db, old, Source.CMS)

    before = stored_page(database)
    with replay_cms({"stadt/de/pages": [page_entry(PATH, CONTENT)]}) as cms:
        assert (
            GuideSync(database, CmsClient(cms.url), timedelta(hours=1), UTC).sync("stadt").changed
        )
    after = stored_page(database)

    assert [line.text for line in before.lines] == [line["text"] for line in STORED_PAGE["lines"]]
    assert [section.headings for section in sections_of(before)] == [("Preise",), ("Kinder",)]
    assert sections_of(after)[1].headings == ("Preise", "Kinder")
    assert after.lines[1].text == "Es kostet 4 [1] Euro."
    assert after.lines[3].links == (Link("Karte", "https://integreat.app/stadt/de/k/"),)
