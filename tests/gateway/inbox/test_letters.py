import pytest
from playwright.sync_api import expect

from omos.gateway.inbox.letter_pages import with_marks
from omos.store.attachments import UNSENT_LIFETIME, forget_one_unsent_file
from tests.gateway.chat.visitor import set_region
from tests.support.attachments import (
    DEADLINE,
    LETTER,
    files_cleaned_once,  # noqa: F401
    photo,
    send_files,
)
from tests.support.browser import PHONE, assert_accessible
from tests.support.chat import Newcomer, add_account, eventually
from tests.support.desk import Form, Staff, document_of, sign_in_browser, text_of
from tests.support.stages import REGION

CASE = "/cases/1"


@pytest.fixture
def ada(client, newcomer):
    newcomer.request("POST", "/handoff")
    return Staff.signed_in(client)


def attach(staff, data=LETTER, name="Antrag.pdf"):
    return staff.post(f"{CASE}/uploads", file=(name, data), form_id="one window")


def received(newcomer):
    replies = (each for each in newcomer.read()["messages"] if each["author"] == "counselor")
    return [(each["text"], [file["name"] for file in each["attachments"]]) for each in replies]


def test_a_file_stays_in_its_counselors_draft_and_is_sent_once(ada, newcomer, client):
    older = ada.form(CASE, "text")
    attach(ada)
    attach(ada)
    form, other_window = ada.form(CASE, "text"), ada.form(CASE, "text")
    assert "Antrag.pdf" not in Staff.signed_in(client, "Bo").text(CASE)

    ada.form(CASE, "note").send(note="Nur für uns.", upload=form.values["upload"])
    older.send(text="Guten Tag.")
    assert received(newcomer) == [("Guten Tag.", [])]
    assert newcomer.request("GET", "/attachments/1").status_code == 404

    assert [form.send().status_code, form.send().status_code] == [303, 303]
    refusal = other_window.send(text="Anbei der Antrag.")

    assert received(newcomer)[1:] == [("", ["Antrag.pdf"])]
    assert "was sent already" in text_of(refusal)
    assert Form(ada, refusal, "text").values["text"].strip() == "Anbei der Antrag."
    assert ada.text(CASE).count("Antrag.pdf") == 1


def test_a_preview_names_the_files_and_takes_them_along(ada, newcomer):
    attach(ada)

    preview = ada.form(CASE, "text").send(language="ar")

    assert "untranslated. Antrag.pdf 2 pages" in text_of(preview)
    assert "failed" not in text_of(preview)
    assert received(newcomer) == []
    Form(ada, preview, "upload").send()
    assert received(newcomer) == [("", ["Antrag.pdf"])]


def test_a_reply_does_not_leave_without_a_file_that_it_showed(ada, newcomer, database, clock):
    attach(ada)
    form = ada.form(CASE, "text")
    set_region(database, attachments=False)
    assert "takes only text" in text_of(form.send(text="Anbei."))
    assert "takes only text" in text_of(attach(ada, photo()))
    assert not document_of(ada.get(CASE)).xpath("//input[@type='file']")

    set_region(database)
    clock.time += UNSENT_LIFETIME
    with database.writing() as db:
        forget_one_unsent_file(db)

    assert "has expired" in text_of(form.send(text="Anbei."))
    assert received(newcomer) == []


def test_a_letter_shows_in_queue_and_case_before_it_is_read(ada, newcomer, client):
    assert "Letter" not in ada.text("/cases")
    other = Newcomer.start(client, REGION)
    other.request("POST", "/handoff")

    send_files(newcomer, photo())

    assert ada.text("/cases").count("without words. Letter") == 1
    page = document_of(ada.get(CASE))
    (picture,) = page.xpath("//*[@class='leaf']//img/@src")
    assert "Being read" in page.text_content()
    assert ada.client.get(picture).headers["Content-Type"] == "image/jpeg"
    assert ada.client.get(picture.replace("/cases/1/", "/cases/2/")).status_code == 404


def test_marks_are_found_across_lines_and_the_text_stays_text():
    shown = with_marks("<b> Bis zum\n3.4.[?] (ja) 5[?]", ["Bis zum 3.4.[?]", None], "unsure")

    doubt = '<span class="unsure">{}[?]<span class="visually-hidden"> (unsure)</span></span>'
    marked = f"<mark>Bis zum\n{doubt.format('3.4.')}</mark>"
    assert shown == f"&lt;b&gt; {marked} (ja) {doubt.format(5)}"


def test_a_counselor_reads_a_letter_and_answers_with_a_file(open_page, product):
    page, phone = open_page(locale="en-GB"), open_page(viewport=PHONE)
    newcomer = Newcomer.start(product.client, language="uk")
    sign_in_browser(page, product, add_account(product.backend.database))
    send_files(newcomer, LETTER)
    eventually(newcomer.replies)
    page.goto(f"{product.url}/inbox/cases/1")

    cells = page.locator(".leaf").first.locator("> *")
    expect(cells.locator("mark", has_text=DEADLINE)).to_have_count(2)
    expect(cells.last).to_contain_text("Ukrainian, machine-translated")
    boxes = [cell.bounding_box() for cell in cells.all()]
    assert (len({box["x"] for box in boxes}), len({box["y"] for box in boxes})) == (3, 1)
    assert_accessible(page)
    page.get_by_role("button", name="Enlarge").click()
    assert cells.first.bounding_box()["width"] > 1.5 * boxes[0]["width"]
    page.keyboard.press("Escape")

    page.get_by_label("Your reply").fill("Anbei der Antrag.")
    page.route("**/uploads", lambda route: route.abort(), times=1)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Attach").click()
    files = {"Antrag.pdf": LETTER, "Fremd.jpg": photo(), "Seite.html": b"<html>"}
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    expect(page.locator(".refused")).to_contain_text("only take photos and PDF")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#uploads")).to_contain_text("Nothing is sent yet")
    assert_accessible(page)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#enclosed li")).to_have_count(2)
    page.get_by_role("button", name="Remove Fremd.jpg").click()
    expect(page.locator("#enclosed li")).to_have_count(1)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Send", exact=True).click()

    expect(page.locator(".entry.counselor")).to_contain_text("Antrag.pdf")
    assert received(newcomer) == [("[uk] Anbei der Antrag.", ["Antrag.pdf"])]
    kept = f'{{"token": "{newcomer.token}"}}'
    phone.add_init_script(f"localStorage['omos.chat.{REGION}'] = '{kept}'")
    phone.goto(f"{product.url}/?region={REGION}&language=en")
    thumbnail = phone.locator(".counselor").get_by_role("button", name="Open Antrag.pdf")
    expect(thumbnail.locator("img")).to_have_js_property("naturalHeight", 480)
