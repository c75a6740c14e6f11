import json

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.chat import add_account
from tests.support.desk import sign_in_browser
from tests.support.workshop import LINES, add, stored


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def check_screen(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_an_invitation_to_the_leaderboard(model, product, open_page):
    database = product.backend.database
    question = add(database, evidence=(2,))
    editor, volunteer = open_page(viewport=PHONE), open_page(viewport=PHONE)
    sign_in_browser(editor, product, add_account(database, role="editor"))
    editor.goto(f"{product.url}/inbox/workshop")
    check_screen(editor, question.text)
    press(editor, "Mitwirkende", "link")
    editor.get_by_label("Wen laden Sie ein?").fill("Sprachcafé")
    press(editor, "Link erstellen")
    check_screen(editor, "Kopieren Sie diesen Link")

    volunteer.goto(editor.locator("#link").input_value())
    check_screen(volunteer, "Helfen Sie Zugewanderten")
    volunteer.get_by_label("Spitzname").fill("Mia")
    volunteer.get_by_label("Ich bin einverstanden").check()
    press(volunteer, "Mitmachen")
    volunteer.wait_for_load_state()
    volunteer.get_by_label("Diese Seite beantwortet die Frage nicht.").check()
    volunteer.get_by_label(LINES[1]).check()
    check_screen(volunteer, question.text)
    press(volunteer, "Speichern")

    press(volunteer, "Zum Quiz", "link")
    volunteer.get_by_label("Ihre Antwort").fill("Drei Mieten sind richtig.")
    volunteer.get_by_role("searchbox").press("Enter")
    check_screen(volunteer, "Miete")
    expect(volunteer.locator(".found")).to_have_count(1)
    press(volunteer, "Antwort bewerten")
    check_screen(volunteer, "5 von 5")
    volunteer.get_by_text("Ein Problem melden").click()
    volunteer.get_by_label("Was stimmt").fill("Zu leicht")
    press(volunteer, "An die Redaktion senden")
    expect(volunteer.get_by_text("Die Redaktion liest Ihre Meldung")).to_be_visible()

    editor.goto(f"{product.url}/inbox/workshop/musterstadt/questions?shelf=reported")
    press(editor, question.text, "link")
    check_screen(editor, "Zu leicht")
    press(editor, "Rangliste", "link")
    content = json.dumps({"id": question.id, "answer": "Fünf"}, ensure_ascii=False)
    file = {"name": "fremd.jsonl", "mimeType": "text/plain", "buffer": content.encode("utf-16")}
    editor.wait_for_load_state()
    editor.get_by_label("Antwortdatei").set_input_files(file)
    expect(editor.locator("#answers")).to_have_value(content)
    press(editor, "Hochladen")
    check_screen(editor, "Die Datei wartet")
    expect(editor.get_by_role("row", name="Mia 5,0")).to_be_visible()
    assert stored(database)[0].selections == ({2},)
