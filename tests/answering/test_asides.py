from dataclasses import replace
from datetime import date

import pytest

from omos.answering.asides import Asker
from omos.answering.ports import Search
from omos.guide.audiences import Group
from omos.guide.readable import readable_sections
from omos.retriever.index import Place
from tests.support.pages import parsed_page


def is_aside(title, text="Der Treff ist im Rathaus.", *groups, language="de", **fields):
    page = replace(parsed_page(title, f"<p>{text}</p>"), **fields)
    place = Place(page, readable_sections(page)[0])
    return Asker(language, frozenset({Group.ADULT, *groups})).sets_aside(place)


def test_an_offer_for_one_age_is_aside_unless_the_asker_names_it():
    text = "Wir turnen am Montag."

    assert is_aside("Sport für Senioren", text, Group.CHILD)
    assert not is_aside("Sport für Senioren", text, Group.SENIOR)
    assert not is_aside("Sport", text, parent_titles=("Familie, Jugend und Senioren",))
    assert not is_aside("Das Jugendamt")


def test_the_chapter_for_people_from_ukraine_is_aside_for_others_only():
    chapter = {"parent_titles": ("Geflüchtete aus der Ukraine",)}

    assert is_aside("Schule", language="tr", **chapter)
    assert not is_aside("Schule", language="uk", **chapter)
    assert not is_aside("Schule", "Das Amt hilft.", Group.UKRAINE, language="en", **chapter)


@pytest.mark.parametrize(
    ("text", "has_lapsed"),
    [
        ("Der Kurs geht vom 2. März 2020 bis 30. April 2020.", True),
        ("Anmeldung bis 15.03.2020.", True),
        ("Die Termine sind am 15.03.2020 und am 15.03.2999.", False),
        ("Das gilt für alle, die vor dem 31.08.2015 kamen.", False),
        ("Das Ticket gibt es ab dem 1. Mai 2020.", False),
        ("Das Amt hat die Nummer 45.67.2020.", False),
    ],
)
def test_a_date_has_lapsed_if_it_was_still_to_come_when_the_page_was_written(text, has_lapsed):
    assert is_aside("Kurse", text, updated=date(2020, 2, 1)) is has_lapsed
    assert not is_aside("Kurse", text, updated=None)


def test_a_delicate_subject_comes_last_unless_it_is_asked_about(pipeline):
    page = parsed_page("Schwangerschaftsabbruch", "<p>Die Beratungsstelle hilft Ihnen.</p>")

    def sets_aside(text):
        search = Search(text=text)
        asker = Asker.of(search, pipeline.guides.interpreter.understand(search), {})
        return asker.sets_aside(Place(page, readable_sections(page)[0]))

    assert sets_aside("Wir bekommen im Mai ein Baby und suchen eine Hebamme")
    assert not sets_aside("Ich bin schwanger und will das Kind nicht bekommen")


def test_help_for_men_is_aside_unless_a_man_asks_and_help_for_women_never():
    assert is_aside("Schutzwohnung für Männer")
    assert not is_aside("Schutzwohnung für Männer", "Wir helfen.", Group.MAN)
    assert not is_aside("Frauenhaus")
    assert not is_aside("Beratung für Frauen und Männer")
