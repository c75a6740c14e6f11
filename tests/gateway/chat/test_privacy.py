import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.chat import Newcomer
from tests.support.stages import ANSWER, ANSWERED, GREETING, OTHER_REGION

# The browser is handed this page by the test, so nothing has to listen there.
WEATHER = "http://127.0.0.1/weather"
DO_NOT_REMEMBER = "Do not remember this chat on this device"


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"quick_exit_url": WEATHER})


def token_of(page):
    return json.loads(page.evaluate("localStorage['omos.chat.musterstadt']"))["token"]


def transfer_link(visitor):
    visitor.choose_from_menu("Continue on another device")
    expect(visitor.page.get_by_role("img", name="QR code")).to_be_visible()
    return visitor.page.get_by_role("textbox", name="Link").input_value()


def follow(link, page):
    page.goto(link)
    page.get_by_role("button", name="Open chat", exact=True).click()


def test_a_link_takes_the_chat_to_one_other_device_until_that_is_signed_out(visitor, open_page):
    page, second, third = visitor.page, open_page(), open_page()
    requested = []
    for device in (page, second):
        device.on("request", lambda request: requested.append(request.url))
    visitor.ask(ANSWERED)
    link = transfer_link(visitor)
    assert page.locator("#transfer-code").evaluate("image => image.decode().then(() => true)")
    assert_accessible(page)

    follow(link, second)
    expect(second.locator("blockquote").first).to_have_text(ANSWER)
    expect(page.get_by_text("now open on the other device")).to_be_visible()
    secrets = (link.partition("#code=")[2], token_of(page), token_of(second))
    assert not [url for url in (*requested, second.url) for secret in secrets if secret in url]

    follow(link, third)
    expect(third.get_by_text("used up or too old")).to_be_visible()

    page.keyboard.press("Escape")
    visitor.choose_from_menu("Sign out other devices")
    expect(page.get_by_text("All other devices are signed out.")).to_be_visible()
    expect(second.get_by_text("this device was signed out")).to_be_visible()
    expect(second.locator("article")).to_have_count(0)
    expect(visitor.own_messages).to_contain_text(ANSWERED)


def test_a_chat_is_downloaded_and_then_deleted_on_server_and_device(visitor):
    page = visitor.page
    visitor.ask(ANSWERED)
    before = Newcomer(visitor.product.client, token_of(page))
    with page.expect_download() as download:
        visitor.choose_from_menu("Download chat")
    assert ANSWER in download.value.path().read_text(encoding="utf-8")

    visitor.choose_from_menu("Delete chat")
    assert_accessible(page)
    visitor.button("Delete for good").click()

    expect(page.get_by_text("The chat is deleted.", exact=True)).to_be_visible()
    expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
    assert before.request("GET").status_code == 401
    assert page.evaluate("localStorage.length") == 0
    visitor.ask(GREETING)
    expect(visitor.own_messages).to_have_count(1)


def test_a_chat_that_is_not_remembered_lives_in_its_tab_alone(visitor):
    page = visitor.page
    visitor.ask(GREETING)

    visitor.button("Menu").click()
    page.get_by_role("checkbox", name=DO_NOT_REMEMBER).check()

    page.reload()
    expect(visitor.own_messages).to_contain_text(GREETING)
    assert page.context.storage_state() == {"cookies": [], "origins": []}


def test_the_quick_exit_leaves_no_way_back_and_tells_the_other_page_nothing(visitor):
    page = visitor.page
    page.route(WEATHER, lambda route: route.fulfill(body="Sunny", content_type="text/html"))
    page.get_by_role("checkbox", name=DO_NOT_REMEMBER).check()
    visitor.ask(GREETING)
    visitor.field.fill("half a question")
    visitor.button("Emergency").click()

    page.get_by_role("dialog").get_by_role("link", name="Quick exit").click()

    expect(page).to_have_url(WEATHER)
    assert page.evaluate("document.referrer") == ""
    page.go_back()
    expect(page).to_have_url("about:blank")
    visitor.open("en")
    expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
    expect(visitor.field).to_have_value("")
    expect(page.locator("article")).to_have_count(0)


def test_no_earlier_visit_and_no_other_tab_shows_the_chat_after_the_quick_exit(visitor):
    page = visitor.page
    page.context.route(WEATHER, lambda route: route.fulfill(body="Sunny", content_type="text/html"))
    expect(page.locator("#welcome").get_by_text("this chat stays on this device")).to_be_visible()
    visitor.ask(GREETING)
    visitor.open("de")
    visitor.open("en")
    other = page.context.new_page()
    other.goto(page.url)

    page.get_by_role("link", name="Quick exit").click()

    expect(other).to_have_url(WEATHER)
    for _ in range(2):
        page.wait_for_url(WEATHER)
        with page.expect_request(lambda request: "region=" in request.url):
            page.evaluate("window.wasHere = true; history.back()")
        page.wait_for_function("document.body?.textContent === 'Sunny' && !window.wasHere")
    visitor.open("en")
    expect(visitor.own_messages).to_contain_text(GREETING)


def test_the_quick_exit_needs_none_of_the_other_scripts(visitor):
    page = visitor.page
    page.route(WEATHER, lambda route: route.fulfill(body="Sunny", content_type="text/html"))
    page.route("**/main.js", lambda route: route.abort())
    page.reload()

    page.get_by_role("link", name="Quick exit").click()

    expect(page).to_have_url(WEATHER)
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_not_remembering_one_chat_leaves_that_of_another_region(visitor):
    page = visitor.page
    visitor.ask(GREETING)
    page.goto(f"{visitor.product.url}/?region={OTHER_REGION}&language=en")

    page.get_by_role("checkbox", name=DO_NOT_REMEMBER).check()
    visitor.ask(ANSWERED)

    assert page.evaluate("Object.keys(localStorage)") == ["omos.chat.musterstadt"]
    visitor.open("en")
    expect(visitor.own_messages).to_contain_text(GREETING)


def test_a_guests_chat_that_is_not_remembered_leaves_the_devices_own(visit):
    guest, host = visit(), visit()
    guest.ask(ANSWERED)
    host.ask(GREETING)
    own_token = token_of(host.page)

    host.page.goto(transfer_link(guest))
    host.page.get_by_role("dialog").get_by_role("checkbox", name=DO_NOT_REMEMBER).check()
    host.button("Open chat").click()

    expect(host.own_messages).to_contain_text(ANSWERED)
    host.button("Menu").click()
    expect(host.page.get_by_role("checkbox", name=DO_NOT_REMEMBER)).to_be_disabled()
    assert token_of(host.page) == own_token
