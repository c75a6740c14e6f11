from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.stages import PLAIN_EMERGENCY, SECTIONED


def test_an_emergencys_numbers_stay_in_view_when_later_replies_arrive(visitor):
    pinned = visitor.page.locator("#pinned-numbers")
    visitor.ask(PLAIN_EMERGENCY)
    expect(pinned).to_be_hidden()

    visitor.ask(SECTIONED)
    visitor.page.reload()

    expect(pinned.locator("b")).to_have_text(["110", "112", "116 016"])
    expect(pinned).to_be_in_viewport(ratio=1)
    assert_accessible(visitor.page)
