from math import log

from omos.answering.shortlist import shortlist
from omos.guide.readable import readable_sections
from omos.retriever.index import Place
from omos.retriever.search import Hit
from tests.support.pages import page


def listed(**shares):
    pages = [page(title, "Sie dürfen arbeiten.") for title in shares]
    hits = (Hit(Place(p, readable_sections(p)[0]), log(shares[p.title]), {}) for p in pages)
    return [hit.place.page.title for hit in shortlist(hits)]


def test_only_the_sections_near_the_best_are_read():
    assert listed(Arbeit=0.8, Lohn=0.09, Urlaub=0.07) == ["Arbeit", "Lohn"]
    assert listed(Arbeit=0.002, Lohn=0.001) == ["Arbeit"]


def test_a_section_for_one_status_brings_those_for_the_others():
    assert listed(Duldung=0.9, Lohn=0.02, Asylbewerber=0.01) == ["Duldung", "Asylbewerber"]
