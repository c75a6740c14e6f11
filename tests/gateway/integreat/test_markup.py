from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omos.answering.notices import with_calm_numbers
from omos.domain import LineKind, Outcome, PageLink, Quote, RegionRules, Reply
from omos.gateway.integreat.markup import answer_html, linked_html
from tests.support.replies import FORM, parsed, sectioned_answer


@given(st.lists(st.sampled_from([*"<>'\"& .x", "https://a.de/", "<img src=x>", "&lt;"])))
def test_linking_addresses_changes_no_text_and_adds_only_web_links(pieces):
    text = "x" + "".join(pieces)
    tree = parsed(linked_html(text))

    assert tree.text_content() == text
    assert all(link.tag == "a" and link.attrib == {"href": link.text} for link in tree)


def test_a_guide_cannot_put_markup_or_scripts_into_an_answer():
    quote = Quote(
        text="<i>one</i>",
        original="<i>eins</i>",
        path="/a/",
        title="<u>T</u>",
        url="javascript:alert(1)",
        kind=LineKind.SENTENCE,
        block=0,
        line=0,
        original_language="de",
        machine_translated=True,
    )
    related = PageLink(path="/b/", title="B", url="https://a.de/it's", language="de")
    reply = Reply(outcome=Outcome.ANSWER, language="en", quotes=(quote,), related=(related,))
    tree = parsed(answer_html(reply))

    assert tree.xpath("//p/text()") == ["<i>one</i>", "<i>eins</i>"]
    assert tree.xpath("//li")[0].text == "<u>T</u>"
    assert [link.attrib for link in tree.iter("a")] == [{"href": "https://a.de/it's"}]


def test_sections_and_pages_stand_apart_under_their_headings():
    shown = parsed(answer_html(sectioned_answer()))

    assert [part.text_content() or part.tag for part in shown[:-2]] == [
        "Arbeit",
        "Bürger der EU",
        "Sie dürfen sofort arbeiten.",
        "hr",
        "Mit Duldung › Arbeitserlaubnis",
        "Sie brauchen eine Erlaubnis.",
        "Das Formular finden Sie hier.",
        "hr",
        "Beratung",
        "Das Amt für Migration berät Sie.",
        "Telefon: 030 23125 110",
    ]
    assert shown.xpath(".//a[@dir]/text()") == ["hier", "Migration", "030 23125 110"]
    assert shown.xpath(".//a[.='hier']/@href") == [FORM]


def test_a_link_that_the_translation_lost_follows_its_line():
    shown = parsed(answer_html(sectioned_answer("ar")))

    assert shown.xpath("p/a[@href=$url]/text()", url=FORM) == ["hier (example.org)"]
    assert shown.xpath("details//a[@href=$url]/text()", url=FORM) == ["hier"]
    assert shown.xpath("details//strong/text()")[0] == "Bürger der EU"


def test_headings_that_a_translation_made_alike_still_stand_apart():
    reply = sectioned_answer("ar")
    alike = tuple(replace(quote, heading="العمل") for quote in reply.quotes[:3])

    shown = parsed(answer_html(replace(reply, quotes=alike)))

    assert shown.xpath("p/strong/text()") == ["العمل", "العمل"]


@pytest.mark.parametrize(("item", "shown"), [("3. Pass", "3. Pass"), ("3 Fotos", "• 3 Fotos")])
def test_a_numbered_item_gets_no_bullet(item, shown):
    reply = sectioned_answer()
    quote = replace(reply.quotes[0], text=item, kind=LineKind.LIST_ITEM)

    assert f"<p>{shown}</p>" in answer_html(replace(reply, quotes=(quote,)))


def test_the_numbers_of_a_calm_line_can_be_tapped():
    reply = with_calm_numbers(Reply(outcome=Outcome.ANSWER, language="ar"), RegionRules())

    assert parsed(answer_html(reply)).xpath("//a/@href") == ["tel:110", "tel:112"]
