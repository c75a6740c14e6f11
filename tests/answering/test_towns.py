"""A guide with a page for each town, asked with the real models."""

from dataclasses import replace

import pytest

from omos.domain import Outcome, Question
from omos.guide.towns import towns_by_path, towns_named
from omos.settings import Settings
from omos.wiring.answering import build_retriever
from tests.support.pages import guide, page

TOWNS = ("Erlenbach", "Bad Finken", "Hochdorf am See", "Mühlheim")
HALLS = [
    page(f"Rathaus in {town}", f"Das Rathaus ist montags von 8 bis {hour} Uhr geöffnet.")
    for hour, town in enumerate(TOWNS, 12)
]


@pytest.fixture(scope="module")
def ask(pipeline, embedder):
    pages = guide(*HALLS, page("Bank", "Ein Konto eröffnen Sie bei der Bank."))
    local = replace(pipeline, guides=build_retriever(Settings(), {pages.region: pages}, embedder))
    return lambda text, **fields: local.answer(Question(text=text, region=pages.region, **fields))


@pytest.mark.parametrize("hall", HALLS, ids=TOWNS)
def test_whoever_names_a_town_is_quoted_its_page_alone(ask, hall):
    reply = ask(f"Wann ist das {hall.title} geöffnet?")

    assert {quote.path for quote in reply.quotes} == {hall.path}


def test_whoever_names_none_is_offered_the_towns_and_can_choose_one(ask):
    text = "Wann ist das Rathaus geöffnet?"

    offered = ask(text)
    chosen = ask(text, choice=offered.choices[-1])

    assert offered.outcome is Outcome.NO_ANSWER
    assert {choice.label for choice in offered.choices} <= {hall.title for hall in HALLS}
    assert {quote.path for quote in chosen.quotes} == {offered.choices[-1].path}


def test_only_a_series_of_pages_is_taken_for_towns():
    assert len(towns_by_path([*HALLS, page("Leben in Deutschland")])) == len(HALLS)
    assert not towns_by_path(HALLS[1:])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("wohne in MUEHLHEIM", {"muhlheim"}),
        ("я живу в Эрленбахе", {"erlenbach"}),
        ("Finken oder Hochdorff", {"finken", "hochdorf"}),
        ("Mein Bad am See", set()),
    ],
)
def test_a_town_is_known_as_people_spell_it(text, named):
    assert towns_named(text, towns_by_path(HALLS).values()) == named
