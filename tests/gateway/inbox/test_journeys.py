"""A counselor's day in Chromium, with the scripted stages behind it."""

import pytest
from playwright.sync_api import expect

from omos.staff.accounts import issue_setup_token, sign_out_everywhere
from tests.support.browser import PHONE, assert_accessible
from tests.support.chat import Newcomer, add_account, eventually
from tests.support.desk import PASSWORD, sign_in_browser
from tests.support.stages import ANSWER, PLAIN_EMERGENCY

ARABIC = "أين أجد دورة لغة ألمانية؟"


@pytest.fixture
def newcomer(product):
    return Newcomer.start(product.client, language="ar")


def open_case(page, product, newcomer):
    account = add_account(product.backend.database)
    newcomer.send(ARABIC)
    eventually(newcomer.replies)
    sign_in_browser(page, product, account)
    page.goto(f"{product.url}/inbox/cases/1")
    return account


def tab_to(page, target, key="Tab"):
    expect(target).to_be_attached()
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail("The keyboard does not reach it.")


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)


def test_from_the_first_account_to_a_resolved_case_by_keyboard_alone(page, product, newcomer):
    with product.backend.database.writing() as db:
        token = issue_setup_token(db)
    keys = page.keyboard
    page.goto(f"{product.url}/inbox/setup/{token}")
    assert_usable(page)
    for text in ("Ada", "ada@example.org", PASSWORD, PASSWORD):
        keys.press("Tab")
        keys.insert_text(text)
    keys.press("Enter")
    expect(page.get_by_text("Niemand wartet")).to_be_visible()

    newcomer.send(ARABIC)
    tab_to(page, page.get_by_role("link", name=f"[de] {ARABIC}"))
    assert_usable(page)
    keys.press("Enter")
    page.wait_for_url("**/cases/1")
    tab_to(page, page.get_by_label("Im Wegweiser suchen"))
    keys.insert_text("Kaution")
    keys.press("Enter")
    tab_to(page, page.get_by_role("button", name="Mit Quelle einfügen"))
    keys.press("Enter")
    expect(page.get_by_label("Ihre Antwort")).to_be_focused()
    keys.press("Control+Enter")
    expect(page.get_by_role("heading", name="Vor dem Senden prüfen")).to_be_focused()
    assert_usable(page)
    keys.press("Control+Enter")
    expect(page.get_by_label("Ihre Antwort")).to_be_focused()
    reply = newcomer.read()["messages"][-1]
    assert reply["text"].startswith("[ar] ")
    assert f"{ANSWER}“\nQuelle: Miete" in reply["text"]

    tab_to(page, page.get_by_role("button", name="Abschließen"), "Shift+Tab")
    keys.press("Enter")
    expect(page.get_by_text("Fall 1 ist beendet.")).to_be_visible()


def test_on_a_phone_a_draft_outlasts_news_a_reload_and_an_outage(open_page, product, newcomer):
    page = open_page(viewport=PHONE)
    open_case(page, product, newcomer)
    reply = page.get_by_label("Ihre Antwort")
    reply.fill("Guten Tag")

    newcomer.send("<b>مرحبا</b>")
    expect(page.get_by_role("log")).to_contain_text("[de] <b>مرحبا</b>")
    expect(reply).to_be_focused()
    expect(page.get_by_text("Entwurf gespeichert")).to_be_visible()
    page.reload()
    expect(reply).to_have_value("Guten Tag")
    assert_usable(page)

    Newcomer.start(product.client).send(PLAIN_EMERGENCY)
    expect(page.get_by_role("link", name="Fall 2 Notfall")).to_be_visible()
    assert_usable(page)

    page.route("**/reply", lambda route: route.abort())
    page.get_by_role("button", name="Vorschau").click()
    expect(page.get_by_role("alert")).to_contain_text("nicht erreichbar")
    expect(reply).to_have_value("Guten Tag")

    newcomer.request("DELETE")
    expect(page.get_by_text("Diesen Fall gibt es nicht")).to_be_visible()
    assert_usable(page)


def test_an_appointment_is_answered_live_until_the_sign_in_is_revoked(page, product, newcomer):
    account = open_case(page, product, newcomer)
    page.get_by_text("Termin", exact=True).click()
    page.get_by_label("Tag", exact=True).fill(
        page.evaluate("new Date(Date.now() + 7 * 864e5).toISOString().slice(0, 10)")
    )
    page.get_by_label("Uhrzeit").fill("10:00")
    page.get_by_label("Ort mit Adresse").fill("Rathaus")
    page.get_by_role("button", name="Vorschau").click()
    page.get_by_role("button", name="Senden").click()
    expect(page.get_by_text("Antwort steht aus")).to_be_visible()

    newcomer.request("POST", f"/appointments/{newcomer.read()['last_sequence']}/accept")
    expect(page.get_by_text("Zugesagt", exact=True)).to_be_visible()
    page.get_by_text("Termin", exact=True).click()
    assert_usable(page)

    with product.backend.database.writing() as db:
        sign_out_everywhere(db, account.id)
    newcomer.send(ARABIC)
    expect(page.get_by_role("heading", name="Anmelden")).to_be_visible()
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert_usable(page)
