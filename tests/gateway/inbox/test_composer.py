"""The composer and the case's buttons in Chromium, with hasty hands and a poor network."""

import pytest
from playwright.sync_api import expect

from omos.counselor_handoff.cases import CaseState
from omos.counselor_handoff.notes import read_notes
from tests.support.browser import assert_accessible
from tests.support.chat import Newcomer, add_account
from tests.support.desk import sign_in_browser


@pytest.fixture
def newcomer(product):
    newcomer = Newcomer.start(product.client, language="de")
    newcomer.request("POST", "/handoff")
    return newcomer


@pytest.fixture
def case(page, product, newcomer):
    sign_in_browser(page, product, add_account(product.backend.database))
    page.goto(f"{product.url}/inbox/cases/1")
    return page


def notes(product):
    with product.backend.database.reading() as db:
        return [note.text for note in read_notes(db, 1)]


def begin_note(page):
    page.get_by_role("radiogroup").get_by_text("Interne Notiz").click()
    page.get_by_label("Ihre Notiz").focus()


def test_a_second_note_sent_the_same_way_is_a_note(case, product, newcomer):
    begin_note(case)

    for text in ("Erste Notiz", "Zweite Notiz"):
        case.keyboard.insert_text(text)
        case.keyboard.press("Control+Enter")
        expect(case.get_by_role("log")).to_contain_text(text)
        expect(case.locator("#composer textarea:focus")).to_have_value("")

    assert "Notiz" not in str(newcomer.read())
    assert notes(product) == ["Erste Notiz", "Zweite Notiz"]
    assert_accessible(case)


def test_a_note_that_was_resumed_from_its_draft_keeps_the_mode_too(case, product):
    begin_note(case)
    case.keyboard.insert_text("Frist")
    expect(case.get_by_text("Entwurf gespeichert")).to_be_visible()
    case.goto(f"{product.url}/inbox/cases/1")
    case.get_by_label("Ihre Notiz").press("Control+Enter")
    expect(case.get_by_role("log")).to_contain_text("Frist")

    case.reload()

    expect(case.get_by_label("Ihre Notiz")).to_be_visible()


def test_the_note_mode_outlasts_a_reload_and_a_passage_from_the_guide(case):
    begin_note(case)
    case.reload()
    case.get_by_label("Im Wegweiser suchen").fill("Kaution")
    case.keyboard.press("Enter")

    case.get_by_role("button", name="Mit Quelle einfügen").first.click()

    expect(case.get_by_label("Ihre Notiz")).to_be_focused()
    assert "Quelle: Miete" in case.get_by_label("Ihre Notiz").input_value()
    expect(case.get_by_text("Das liest die Person.").first).to_be_hidden()


def test_a_note_whose_acknowledgement_was_lost_is_stored_once(case, product):
    case.route("**/notes", lambda route: (route.fetch(), route.abort()), times=1)
    begin_note(case)
    case.keyboard.insert_text("Frist prüfen")
    case.keyboard.press("Control+Enter")
    expect(case.get_by_role("alert")).to_contain_text("nicht erreichbar")

    case.get_by_role("button", name="Notiz").click()

    expect(case.get_by_label("Ihre Notiz")).to_have_value("")
    assert notes(product) == ["Frist prüfen"]


def test_a_second_click_where_resolve_stood_reopens_nothing(case, product, newcomer):
    # The page stays, as it does while a slow network brings the next one.
    case.route("**/close", lambda route: (route.fetch(), route.fulfill(status=204)))
    box = case.get_by_role("button", name="Abschließen").bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    case.mouse.click(*middle)
    expect(case.get_by_role("button", name="Wieder öffnen")).to_be_visible()

    assert case.evaluate("([x, y]) => !document.elementFromPoint(x, y).closest('form')", middle)
    assert newcomer.case(product.backend.database).state is CaseState.CLOSED
    case.get_by_role("button", name="Wieder öffnen").dblclick()
    expect(case.get_by_role("button", name="Abschließen")).to_be_visible()


def test_two_windows_see_each_others_drafts_and_can_join_them(case):
    other = case.context.new_page()
    other.goto(case.url)
    other.get_by_label("Ihre Antwort").fill("Der neue Entwurf")
    expect(other.get_by_text("Entwurf gespeichert")).to_be_visible()

    case.get_by_label("Ihre Antwort").fill("Der alte Entwurf")
    expect(case.locator(".for-reply .other-drafts")).to_contain_text("Der neue Entwurf")
    assert_accessible(case)
    other.reload()
    expect(other.get_by_label("Ihre Antwort")).to_have_value("Der neue Entwurf")

    case.get_by_role("button", name="An diesen Text anhängen").click()
    expect(case.locator(".for-reply .other-drafts")).to_be_hidden()
    other.get_by_label("Ihre Antwort").fill("Ein dritter")
    expect(other.locator(".for-reply .other-drafts")).to_contain_text("alte Entwurf Der neue")
    other.get_by_role("button", name="Verwerfen").click()
    expect(other.locator(".for-reply .other-drafts")).to_be_hidden()
    case.reload()
    expect(case.get_by_label("Ihre Antwort")).to_have_value("Ein dritter")
