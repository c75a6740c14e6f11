import re
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from omos.chat import letter_jobs
from omos.chat.outcomes import say
from omos.domain import Enclosure, Legibility, Priority
from omos.letters.admission import MAX_BYTES
from omos.letters.letter import PageText, PrintedParagraph
from omos.store.conversations import Author
from omos.store.readings import LetterReading, MarkKind, ReadMark, ReadPage
from omos.store.tables.attachments import attachments
from tests.gateway.chat.test_text import HOSTILE, left_edge
from tests.gateway.chat.visitor import answer, press, set_region
from tests.support.attachments import DEADLINE, LETTER, files_cleaned_once, photo  # noqa: F401
from tests.support.browser import assert_accessible
from tests.support.stages import ANSWERED, GREETING, PLAIN_EMERGENCY, REGION

UPLOADS = "**/conversation/uploads/*"
WEATHER = "http://127.0.0.1/weather"


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"quick_exit_url": WEATHER})


@pytest.fixture
def choose(tmp_path):
    def from_files(visitor, **contents):
        """A keyword is a file's name, with an underscore for its dot."""
        paths = [tmp_path / name.replace("_", ".") for name in contents]
        for path, content in zip(paths, contents.values(), strict=True):
            path.write_bytes(content)
        press(visitor.page, visitor.button("Attach a photo or PDF"))
        with visitor.page.expect_file_chooser() as chooser:
            press(visitor.page, visitor.button("Choose photos or a PDF"))
        chooser.value.set_files(paths)

    return from_files


def cut_off(route):
    route.abort()


def sent(visitor):
    own = (each for each in visitor.stored_messages() if each.author is Author.NEWCOMER)
    return [(each.text, [file.name for file in each.attachments]) for each in own]


def stored_files(visitor):
    with visitor.database.reading() as db:
        return db.scalar(select(func.count()).select_from(attachments))


def test_a_letter_is_the_first_message_and_is_quoted_back(visitor, choose):
    page, requested = visitor.page, []
    page.on("request", lambda request: requested.append(request.url))
    page.reload()
    assert not [url for url in requested if re.search(r"/letter-|letters\.json", url)]

    choose(visitor, wrong_jpg=photo(), page_jpg=b"<svg/>", brief_pdf=LETTER)
    expect(page.locator("#refusals")).to_have_text("page.jpgI can only take photos and PDF files.")
    expect(page.get_by_text("Ready to send")).to_be_visible()
    expect(page.get_by_role("img", name="wrong.jpg")).to_have_js_property("naturalWidth", 160)
    assert_accessible(page)
    with page.expect_response(UPLOADS):
        press(page, visitor.button("Remove file 1"))
    page.reload()
    expect(page.locator("#tray .tile")).to_have_count(1)
    visitor.button("Send").click()

    expect(visitor.bot_messages.locator(".is-deadline blockquote").last).to_contain_text(DEADLINE)
    assert (sent(visitor), stored_files(visitor)) == ([("", ["brief.pdf"])], 1)
    expect(page.locator("#tray .tile")).to_have_count(0)
    press(page, visitor.button("Open brief.pdf"))
    expect(page.get_by_role("img", name="Page 2")).to_have_js_property("naturalHeight", 1754)
    assert_accessible(page)
    with page.expect_download() as download:
        visitor.button("Download").click()
    assert download.value.suggested_filename == "brief.pdf"
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        visitor.choose_from_menu("Download chat")
    assert download.value.suggested_filename == "chat.zip"


def test_on_a_bad_connection_nothing_is_doubled_and_no_message_waits_for_a_file(visitor, choose):
    page = visitor.page
    page.route("**/letter-tray.js", cut_off, times=1)
    visitor.button("Show a letter").click()
    expect(page.locator("#notice")).to_contain_text("did not work")
    page.route(UPLOADS, cut_off)
    choose(visitor, brief_pdf=LETTER)
    expect(page.locator("#tray")).to_contain_text("No connection")

    visitor.write(ANSWERED)
    choose(visitor, foto_jpg=photo())
    visitor.write(PLAIN_EMERGENCY)

    expect(page.locator(".outcome-emergency")).to_be_visible()
    expect(page.locator("#unsent .tile")).to_have_count(2)
    assert sent(visitor) == [(PLAIN_EMERGENCY, [])]

    def lose_the_response(route):
        route.fetch(post_data=LETTER)
        route.abort()

    page.route(UPLOADS, lose_the_response, times=1)
    page.unroute(UPLOADS, cut_off)
    page.locator("#tray").get_by_role("button", name="Try again").click()
    expect(visitor.own_messages).to_have_count(3)
    assert sent(visitor)[1:] == [(ANSWERED, ["brief.pdf"]), ("", ["foto.jpg"])]
    assert stored_files(visitor) == 2


def test_a_file_that_is_refused_or_lost_is_named_and_its_words_return(visitor, choose):
    page, held = visitor.page, []
    page.route(UPLOADS, lambda route: held.append(route))
    choose(visitor, huge_jpg=bytes(MAX_BYTES + 1), broken_pdf=b"")
    expect(page.locator("#refusals")).to_contain_text("huge.jpgThis file is too large")
    with page.expect_response("**/messages"):
        visitor.write(ANSWERED)
    held.pop().continue_()

    expect(page.locator("#refusals")).to_contain_text("broken.pdfThe file is damaged")
    expect(visitor.field).to_have_value(ANSWERED)

    choose(visitor, brief_pdf=LETTER)
    visitor.button("Send").click()
    page.reload()

    expect(page.locator("#refusals")).to_contain_text("A file did not arrive")
    expect(visitor.field).to_have_value(ANSWERED)
    assert sent(visitor) == []


def test_no_file_leaves_before_consent_and_none_stays_after_the_quick_exit(visit, product, choose):
    set_region(product.backend.database, privacy_url="https://example.org", requires_consent=True)
    visitor = visit()
    page, uploads = visitor.page, []
    page.on("request", lambda request: "/uploads/" in request.url and uploads.append(request))
    page.route(WEATHER, lambda route: route.fulfill(body="Sunny", content_type="text/html"))
    page.get_by_role("checkbox", name="Do not remember").check()
    choose(visitor, brief_pdf=LETTER)
    visitor.button("Send").click()
    expect(visitor.button("Accept and send")).to_be_visible()
    assert uploads == []

    with page.expect_response("**/pages/1?small=true") as thumbnail:
        visitor.button("Accept and send").click()
    choose(visitor, foto_jpg=photo())
    expect(page.get_by_text("Ready to send")).to_be_visible()
    page.get_by_role("link", name="Quick exit").click()

    expect(page).to_have_url(WEATHER)
    page.goto(f"{product.url}/healthz")
    assert thumbnail.value.headers["cache-control"] == "no-store"
    assert page.evaluate("Object.keys(sessionStorage).sort()") == ["omos.left", "omos.tab-only"]
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}


def test_an_unsure_date_is_marked_in_arabic_with_the_papers_own_words(visit):
    visitor = visit("ar", color_scheme="dark")
    page, words = visitor.page, visitor.product.client.get("/letters.json?language=ar").json()
    unsure = "Zahlen Sie bis 15.03.2027[?] oder rufen Sie 0821 123456 an."
    arabic = "ادفع حتى 15.03.2027[?] أو اتصل 0821 123456"
    letter = LetterReading(
        language="de",
        translated_into="ar",
        marks=(
            ReadMark(text=HOSTILE, kinds=(MarkKind.SENDER,), page=0),
            ReadMark(
                text=unsure, translation=arabic, kinds=(MarkKind.DEADLINE, MarkKind.SUM), page=0
            ),
        ),
        pages=(
            ReadPage(text="Der ganze Brief.", translation="كامل", legibility=Legibility.READ),
            ReadPage(text="", legibility=Legibility.BLURRED),
        ),
        enclosure=Enclosure(pages=(Legibility.READ, Legibility.BLURRED)),
    )
    visitor.ask(GREETING)
    conversation = visitor.conversation()
    with visitor.database.writing() as db:
        reply = answer(quoted=(2,), translations=["سجّل"])
        say(
            db,
            conversation,
            replace(reply, priority=Priority.HIGH, message="Read.\nHurry."),
            letter,
        )

    sender, deadline = page.locator(".letter > .marks > .marked").nth(0), page.locator(".is-sum")
    quote = deadline.first.locator("blockquote[dir=rtl][lang=ar]")
    expect(quote.locator("mark")).to_have_text(f"15.03.2027[?] ({words['words']['unsure']})")
    expect(deadline.first.locator(".doubt")).to_contain_text(words["words"]["checkPaper"])
    expect(deadline.first.locator(".doubt [dir=ltr][lang=de] mark")).to_be_visible()
    expect(sender.locator("blockquote")).to_have_text(HOSTILE)
    expect(page.locator(".letter a, .letter img, .is-sender .doubt")).to_have_count(0)
    for left, right in (("2027", "ادفع"), ("0821", "123456")):
        assert left_edge(quote, left) < left_edge(quote, right)
    expect(page.get_by_text("كامل", exact=True)).to_be_hidden()
    page.get_by_text(words["words"]["wholeText"]).click()
    expect(page.locator(".letter .whole").first).to_contain_text(words["words"]["unreadable"])
    expect(page.locator("p:text-is('Hurry.') + .letter + .quotation + p")).to_have_text("Read.")
    assert_accessible(page)
    assert page.evaluate("scroller.scrollWidth <= scroller.clientWidth")


def test_a_page_that_reading_has_turned_is_shown_turned(visitor, choose, monkeypatch):
    is_shown = threading.Event()

    def read_sideways(data, index):
        is_shown.wait(10)
        return PageText(
            legibility=Legibility.READ, paragraphs=(PrintedParagraph(text=DEADLINE),), turn=90
        )

    monkeypatch.setattr(letter_jobs, "read_page", read_sideways)
    choose(visitor, foto_jpg=photo())
    visitor.button("Send").click()
    thumbnail = visitor.page.locator(".tiles.sent img")
    expect(thumbnail).to_have_js_property("naturalWidth", 160)
    is_shown.set()

    expect(thumbnail).to_have_js_property("naturalHeight", 160)


def test_a_region_that_takes_no_files_offers_none(client, database):
    assert client.get(f"/?region={REGION}").text.count("data-attach") == 2

    set_region(database, attachments=False)

    assert "data-attach" not in client.get(f"/?region={REGION}").text
