from dataclasses import replace

import pytest
from playwright.sync_api import expect

from omos.answering.notices import choices_reply
from omos.domain import Line, Link, RegionRules
from tests.gateway.chat.test_text import HOSTILE, left_edge
from tests.gateway.chat.visitor import answer
from tests.support.browser import assert_accessible
from tests.support.replies import CHOICES, FORM, sectioned_answer
from tests.support.stages import ANSWER, BROAD, GREETING, SECTIONED


def links_in(locator):
    return locator.locator("a").evaluate_all(
        "links => links.map(link => [link.textContent, link.getAttribute('href')])"
    )


def test_each_heading_stands_once_over_its_own_block_and_each_page_has_its_source(visit):
    visitor = visit("de")

    reply = visitor.ask(SECTIONED)

    expect(reply.locator("blockquote")).to_have_text(
        [
            "Bürger der EUSie dürfen sofort arbeiten.",
            "Mit Duldung › Arbeitserlaubnis"
            "Sie brauchen eine Erlaubnis. Das Formular finden Sie hier.",
            "Das Amt für Migration berät Sie. Telefon: 030 23125 110",
        ]
    )
    expect(reply.locator(".source")).to_have_text(
        ["ArbeitStand: 1. Februar 2024", "BeratungStand: 1. Februar 2024"]
    )
    assert links_in(reply.locator("blockquote")) == [
        ["hier", FORM],
        ["Migration", "https://example.org/amt/"],
        ["030 23125 110", "tel:03023125110"],
    ]
    assert_accessible(visitor.page)


def test_a_translation_keeps_its_links_and_the_original_its_headings(visit):
    visitor = visit("ar")

    reply = visitor.ask(SECTIONED)

    assert links_in(reply.locator(".quotation > blockquote .link")) == [
        ["hier (example.org)", FORM]
    ]
    office = reply.locator(".quotation > blockquote").last
    assert left_edge(office, "Amt") < left_edge(office, "Migration")
    assert left_edge(office, "030") < left_edge(office, "110")
    original = reply.locator("details").first
    expect(original.locator("h2")).to_have_text(["Bürger der EU", "Mit Duldung › Arbeitserlaubnis"])
    assert links_in(original) == [["hier", FORM]]
    assert_accessible(visitor.page)


def test_headings_that_a_translation_made_alike_still_stand_apart(visitor):
    visitor.ask(GREETING)
    reply = sectioned_answer("ar")
    alike = tuple(replace(quote, heading="العمل") for quote in reply.quotes[:3])

    shown = visitor.receive(replace(reply, quotes=alike))

    expect(shown.locator(".quotation > blockquote h2")).to_have_text(["العمل", "العمل"])


def test_links_with_the_same_words_keep_their_order_and_take_whole_words(visitor):
    visitor.ask(GREETING)
    reply = answer(lines=(Line("Mehr hierzu: hier oder hier."),), quoted=(0,))
    links = (Link("hier", FORM), Link("hier", "mailto:amt@example.org"))

    shown = visitor.receive(replace(reply, quotes=(replace(reply.quotes[0], links=links),)))

    line = shown.locator("blockquote")
    assert links_in(line) == [[link.text, link.url] for link in links]
    expect(line).to_have_text("Mehr hierzu: hier oder hier.")
    assert line.locator("a").first.bounding_box()["x"] > left_edge(line, "zu:")


@pytest.mark.parametrize("language", ["de", "ar"])
def test_a_tap_on_a_choice_sends_it_and_a_person_stays_in_reach(visit, language):
    visitor = visit(language)
    buttons = visitor.ask(BROAD).get_by_role("button")
    expect(buttons).to_have_text([choice.label for choice in CHOICES])
    assert all(button.bounding_box()["height"] >= 44 for button in buttons.all())
    expect(visitor.page.locator("#person")).to_be_in_viewport()
    assert_accessible(visitor.page)

    buttons.first.click()

    expect(visitor.own_messages.last).to_contain_text("Kaution")
    expect(visitor.bot_messages.last).to_contain_text(ANSWER)
    assert visitor.case() is None


def test_headings_links_and_labels_stay_text(visitor):
    visitor.ask(GREETING)
    reply = sectioned_answer()
    quote = replace(reply.quotes[0], heading=HOSTILE, links=(Link(HOSTILE, FORM),))
    choices = (replace(CHOICES[0], label=HOSTILE),)

    quoted = visitor.receive(replace(reply, quotes=(quote,)))
    offered = visitor.receive(choices_reply("en", choices, RegionRules()))

    expect(quoted.locator("h2")).to_have_text(HOSTILE)
    expect(quoted.locator(".link")).to_contain_text(HOSTILE)
    expect(offered.get_by_role("button")).to_have_text(HOSTILE)
    expect(visitor.page.locator("#thread img")).to_have_count(0)
