"""Takes the pictures in docs/images from `omos serve`, with the real models and the sample guide.

python -m tests.take_pictures

A stand-in for LibreTranslate serves the prepared translations of data/pictures.toml. If it lacks
one, the run fails and names the text.
"""

import os
import tempfile
import tomllib
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from benchmarks.letters.printing import InventedLetter, printed
from benchmarks.letters.spoiling import photos
from tests.support.loopback import Response, loopback_server
from tests.support.needs import REPOSITORY, program
from tests.test_whole_way import ask, create_account_and_sign_in, omos_serve

IMAGES = REPOSITORY / "docs" / "images"
STORY = tomllib.loads((REPOSITORY / "tests/data/pictures.toml").read_text(encoding="utf-8"))
PHONE = {"viewport": {"width": 360, "height": 780}, "device_scale_factor": 1.25}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
GAP = 16
PATIENCE_MS = 120_000


def translator(lacking):
    def respond(request):
        codes = ["de", "en", "ar"]
        if request.path == "/languages":
            return Response([{"code": code, "targets": codes} for code in codes])
        target, texts = request.json()["target"], request.json()["q"]
        prepared = STORY["into"][target]
        lacking.update((target, text) for text in texts if text not in prepared)
        return Response({"translatedText": [prepared.get(text, "") for text in texts]})

    return loopback_server(respond)


def shot(page, top=None):
    if top:
        top.evaluate("element => element.scrollIntoView()")
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(500)
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def save(name, *shots):
    width, height = shots[0].size
    gap = GAP if len(shots) > 1 else 0
    sheet = Image.new("RGB", (len(shots) * (width + gap) + gap, height + 2 * gap), "#dde1e4")
    for place, each in enumerate(shots):
        sheet.paste(each, (gap + place * (width + gap), gap))
    sheet.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / name, optimize=True)


def send_letter(page, folder):
    photo = folder / "letter.jpg"
    photo.write_bytes(photos(printed(InventedLetter(**STORY["letter"]), Random(5)), Random(7))[0])
    page.get_by_role("button", name="Attach a photo or PDF").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose photos or a PDF").click()
    chooser.value.set_files(photo)
    expect(page.get_by_text("Ready to send")).to_be_visible()
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator("article.bot")).to_be_visible()
    return shot(page, page.locator("article.newcomer"))


def take(browser, printed_line, folder):
    def opened(locale, device):
        page = browser.new_page(
            locale=locale, timezone_id="Europe/Berlin", reduced_motion="reduce", **device
        )
        page.set_default_timeout(PATIENCE_MS)
        page.goto(printed_line("Chat:"))
        return page

    desk = opened("en-GB", DESKTOP)
    create_account_and_sign_in(desk, printed_line("Create the first account (works once):"))
    printed_line("Ready to answer.")
    german, arabic, english = (opened(locale, PHONE) for locale in ("de-DE", "ar", "en-GB"))
    welcome = shot(german)
    expect(ask(arabic, STORY["question"]).locator("blockquote").first).to_be_visible()
    answer = shot(arabic, arabic.locator("article.newcomer"))
    expect(ask(arabic, STORY["request"])).to_be_visible()
    letter = send_letter(english, folder)
    english.get_by_role("button", name="Talk to a person").click()

    desk.goto(printed_line("Inbox:") + "cases/1")
    desk.get_by_role("textbox", name="Your reply").fill(STORY["reply"])
    desk.get_by_role("button", name="Preview").click()
    expect(desk.get_by_text("Check before sending")).to_be_visible()
    save("inbox-case.png", shot(desk))
    desk.get_by_role("button", name="Send").first.click()
    expect(arabic.locator("article.counselor")).to_be_visible()
    save("chat.png", welcome, answer, shot(arabic), letter)
    desk.goto(printed_line("Inbox:") + "cases/2")
    save("inbox-letter.png", shot(desk, desk.get_by_text("Newcomer", exact=True).first))


def main():
    lacking = set()
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as name, translator(lacking) as server:
        os.environ.update(OMOS_TRANSLATORS="libretranslate", OMOS_LIBRETRANSLATE_URL=server.url)
        with omos_serve(Path(name)) as printed_line, sync_playwright() as playwright:
            chromium = program("chromium", "chromium-browser", "google-chrome")
            take(playwright.chromium.launch(executable_path=chromium), printed_line, Path(name))
    if lacking:
        raise SystemExit("\n".join(f"into.{target} lacks {text!r}" for target, text in lacking))


if __name__ == "__main__":
    main()
