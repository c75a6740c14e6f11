"""The chain of jobs that keeps a sheet, on both databases, with a scripted search and reader."""

import pytest

from omos.chat.failed_questions import conclude_given_up
from omos.guide.readable import readable_sections
from omos.guide.storage.snapshots import remove_guide
from omos.inference.weighing import Weighing
from omos.jobs.executor import Executor
from omos.needs.catalogue import catalogue
from omos.needs.sheet import Lead, LeadReader
from omos.needs.stored_sheet import StoredSheet, finding_handler, judging_handler, sheet_sweep
from omos.store.tables.jobs import jobs
from tests.support.both_databases import *  # noqa: F403
from tests.support.pages import page

REGION = "teststadt"
FIRST, *_, LAST = catalogue().values()


@pytest.fixture(autouse=True)
def _few_needs(monkeypatch):
    few = {need.id: need for need in (*list(catalogue().values())[:6], LAST)}
    monkeypatch.setattr("omos.needs.stored_sheet.catalogue", lambda: few)


class Scene:
    def __init__(self, database):
        self.database = database
        self.texts = {FIRST.id: "Hier gibt es Hilfe.", LAST.id: "Auch hier gibt es Hilfe."}
        self.read = []
        reader = LeadReader(self._confidences, "scripted", Weighing({"reader": 1}))
        handlers = [finding_handler(self._leads), judging_handler(database, reader)]
        self.executor = Executor(database, handlers, conclude_given_up)
        self.sweep = sheet_sweep(database, lambda: {REGION: repr(self.texts)}).run

    def work(self):
        self.sweep()
        while any(map(self.executor.run_next, sorted(self.executor.services))):
            pass

    def served(self, need):
        return [each.chance > 0.5 for each in StoredSheet(self.database).entries(REGION, need)]

    def _leads(self, region, need):
        pages = [page(need.id, self.texts[need.id])] if need.id in self.texts else []
        return [Lead.of(each, readable_sections(each)[0], 1) for each in pages]

    def _confidences(self, question, documents):
        self.read += [document[1] for document in documents]
        return [0.9 if "Hilfe" in document[1] else 0.1 for document in documents]


@pytest.fixture
def scene(database):
    return Scene(database)


def test_every_need_is_looked_up_once(scene):
    scene.sweep()
    scene.work()
    scene.work()

    assert (scene.served(FIRST), scene.served(LAST)) == ([True], [True])
    assert scene.read == list(scene.texts.values())


def test_only_a_page_that_changed_is_read_again(scene):
    scene.work()
    scene.read.clear()
    scene.texts[LAST.id] = "Das Büro ist geschlossen."

    scene.work()

    assert scene.read == ["Das Büro ist geschlossen."]
    assert (scene.served(FIRST), scene.served(LAST)) == ([True], [False])


def test_a_chain_that_broke_is_taken_up_again(scene, database, clock):
    scene.sweep()
    with database.writing() as db:
        db.execute(jobs.delete())

    scene.work()
    assert scene.served(LAST) == []
    clock.advance(minutes=11)
    scene.work()
    assert scene.served(LAST) == [True]


def test_a_sheet_goes_with_its_guide(scene, database):
    scene.work()

    with database.writing() as db:
        remove_guide(db, REGION)

    assert scene.served(FIRST) == []
