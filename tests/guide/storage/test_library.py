import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from omos.domain import Guide, Line
from omos.guide.sources.local_files import load_guides
from omos.guide.storage.library import Addition, GuideLibrary, Indexer
from omos.guide.storage.snapshots import Source, load_guide, pack, remove_guide, store_guide
from omos.settings import Settings
from omos.wiring.answering import build_retriever
from tests.support.stages import GUIDES, OTHER_REGION, REGION

(PAGE,) = GUIDES[REGION].pages.values()


def store(database, guide):
    with database.writing() as db:
        store_guide(db, pack(guide), Source.FILES)


def guide_of(*pages):
    return Guide(pages[0].region, {page.path: page for page in pages})


def test_a_stored_guide_comes_back_as_it_was(database):
    guide = load_guides([])[REGION]
    store(database, guide)

    with database.reading() as db:
        assert load_guide(db, REGION) == guide


def test_a_gateway_offers_a_region_only_while_it_can_be_answered(database):
    gateway, retriever, indexed = GuideLibrary(database), GuideLibrary(database), []
    indexer = Indexer(retriever, indexed.append)

    def offered(*, indexing):
        if indexing:
            retriever.refresh()
            indexer.index_new_regions()
            indexer.index_changes()
        gateway.refresh()
        return list(gateway)

    store(database, GUIDES[REGION])
    assert (offered(indexing=False), offered(indexing=True)) == ([], [REGION])
    with database.writing() as db:
        remove_guide(db, REGION)
    assert offered(indexing=False) == []
    store(database, GUIDES[REGION])
    assert offered(indexing=True) == [REGION]
    assert indexed == [GUIDES[REGION]]


def test_given_pages_are_served_exactly_whatever_is_stored(database):
    store(database, guide_of(replace(PAGE, title="Alt")))
    store(database, GUIDES[OTHER_REGION])
    library = GuideLibrary(database, regions=(), fixed={REGION: GUIDES[REGION]})
    library.offer_at_once()

    assert dict(library) == {REGION: GUIDES[REGION]}


def test_added_pages_join_their_own_region_and_leave_again(database):
    added = {REGION: [replace(PAGE, path="/answer/1/")]}
    addition = Addition(
        lambda db: {region: len(pages) for region, pages in added.items()},
        lambda db, region: added.get(region, ()),
    )
    library, indexed = GuideLibrary(database, [addition], fixed=GUIDES), []
    indexer = Indexer(library, lambda guide: indexed.append((guide.region, len(guide.pages))))
    indexer.index_at_start()
    added.clear()
    library.refresh()
    indexer.index_changes()

    assert indexed == [(REGION, 2), (OTHER_REGION, 1), (REGION, 1)]


def test_one_regions_fault_holds_up_no_other(database):
    for guide in GUIDES.values():
        store(database, guide)
    library = GuideLibrary(database)
    Indexer(library, lambda guide: 1 / (guide.region == REGION)).index_new_regions()
    library.refresh()

    assert list(library) == [REGION]


class PausingEmbedder:
    """The real embedder. It records the texts, and holds back those with a certain word."""

    def __init__(self, real):
        self.real = real
        self.version = self.real.version
        self.texts = []
        self.paused, self.released = threading.Event(), threading.Event()

    def embed(self, texts):
        self.texts += texts
        if any("Sperrmüll" in text for text in texts):
            self.paused.set()
            self.released.wait(120)
        return self.real.embed(texts)


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_searches_see_each_change_whole_and_only_new_text_is_embedded(database, embedder, tmp_path):
    def page(name, text, **fields):
        return replace(PAGE, path=f"/{name}/", title=name, lines=(Line(text),), **fields)

    deleted = page("Hunde", "Die Hundesteuer kostet 80 Euro im Jahr.")
    past = page("Fest", "Das Fest beginnt um zehn Uhr.", expires=date(2020, 1, 1))
    new = page("Abfall", "Sperrmüll wird montags abgeholt.")
    embedder = PausingEmbedder(embedder)
    retriever = build_retriever(Settings(cache_dir=tmp_path), {}, embedder)
    store(database, guide_of(PAGE, deleted, past))
    store(database, GUIDES[OTHER_REGION])
    library = GuideLibrary(database)
    indexer = Indexer(library, retriever.replace_guide)
    indexer.index_at_start()

    def found():
        return {hit.page.path for hit in retriever.search(REGION, "Hundesteuer")}

    embedder.texts.clear()
    store(database, guide_of(PAGE, new, past))
    library.refresh()
    with ThreadPoolExecutor(1) as pool:
        indexing = pool.submit(indexer.index_changes)
        assert embedder.paused.wait(120)
        seen = [found()]
        embedder.released.set()
        while not indexing.done():
            seen.append(found())

    before, after = {PAGE.path, deleted.path}, {PAGE.path, new.path}
    assert (seen[0], found()) == (before, after)
    assert all(paths in (before, after) for paths in seen)
    assert not [text for text in embedder.texts if "miet" in text.lower() or "Fest" in text]

    with database.writing() as db:
        remove_guide(db, REGION)
    library.refresh()
    indexer.index_changes()
    assert found() == set()
