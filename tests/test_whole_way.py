"""From `omos serve` to a counselor's reply, in a browser, with the real models and sample guide."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, open_page  # noqa: F401
from tests.support.chat import eventually
from tests.support.desk import PASSWORD

DOG_TAX = "Wie hoch ist die Hundesteuer für einen zweiten Hund?"
REPLY = "Für den zweiten Hund zahlen Sie 120 Euro im Jahr."
EMAIL = "ada@example.org"


@contextmanager
def omos_serve(folder, port=0):
    """Yields a function that waits for a line of the output and returns what follows its start."""
    log = folder / f"serve-{port}.log"
    command = [Path(sys.executable).with_name("omos"), "serve", "--port", str(port)]
    command += ["--data-dir", folder / "data"]
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as process:

        def printed(start):
            def find():
                text = log.read_text(encoding="utf-8", errors="replace")
                assert process.poll() is None, text
                return re.search(rf"{re.escape(start)}(.*)\n", text)

            return eventually(find, seconds=900)[1].strip()

        try:
            yield printed
        finally:
            process.kill()


def ask(page, question):
    page.locator("#draft").fill(question)
    page.locator("#draft").press("Enter")
    return page.locator("article.newcomer", has_text=question).locator("+ article.bot")


def assert_quotes(reply, words, url):
    expect(reply.locator("blockquote").first).to_contain_text(words)
    expect(reply.locator("cite a")).to_have_attribute("href", url)


def create_account_and_sign_in(page, setup_link):
    page.goto(setup_link)
    for name, value in {
        "name": "Ada",
        "email": EMAIL,
        "password": PASSWORD,
        "repeated": PASSWORD,
    }.items():
        page.locator(f"input[name={name}]").fill(value)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    page.locator("input[name=email]").fill(EMAIL)
    page.locator("input[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.timeout(1200)
def test_a_newcomer_is_answered_by_the_guide_and_then_by_a_counselor(open_page, tmp_path):  # noqa: F811
    german = open_page(viewport=PHONE, locale="de-DE")
    english = open_page(viewport=PHONE, locale="en-GB")
    counselor = open_page(locale="en-GB")
    counselors_reply = german.locator("article.counselor")

    with omos_serve(tmp_path) as printed:
        chat = printed("Chat:")
        create_account_and_sign_in(counselor, printed("Create the first account (works once):"))
        german.goto(chat)
        english.goto(chat)
        printed("Ready to answer.")

        assert_quotes(
            ask(german, "Wie hoch darf die Kaution sein?"),
            "höchstens drei Kaltmieten",
            "https://example.org/musterstadt/de/kaution/",
        )
        assert_quotes(
            ask(english, "How high may the deposit be?"),
            "at most three times",
            "https://example.org/musterstadt/en/kaution/",
        )
        expect(ask(german, DOG_TAX)).to_contain_text("an die Beratung weitergegeben")

        counselor.get_by_role("link", name=DOG_TAX).click()
        counselor.get_by_role("textbox", name="Your reply").fill(REPLY)
        counselor.get_by_role("button", name="Send", exact=True).click()
        expect(counselors_reply).to_contain_text(REPLY)

        german.reload()
        expect(counselors_reply).to_contain_text(REPLY)

    with omos_serve(tmp_path, urlsplit(chat).port) as printed:
        printed("Chat:")
        german.reload()
        expect(counselors_reply).to_contain_text(REPLY)
        expect(german.locator("article.bot")).to_have_count(2)
