import io
from dataclasses import replace
from random import Random

import pypdfium2
import pytest
from PIL import ImageFilter

from benchmarks.letters import printing
from benchmarks.letters.scoring import figures, quotes
from benchmarks.letters.spoiling import photos
from omos.deadlines import deadline
from omos.domain import Legibility
from omos.letters import tesseract
from omos.letters.marking import mark
from omos.letters.page_reader import page_text
from omos.letters.reading import read_page
from omos.letters.second_reading import checked
from omos.settings import Settings
from omos.store.readings import MarkKind
from omos.wiring.doctor import examine_installation
from tests.support.needs import unavailable
from tests.support.office_files import PICTURE, pdf, printed

SENTENCE = "Bitte zahlen Sie die Gebühr von 93,80 Euro bis zum 15.03.2026 auf unser Konto."
NOTE = printed("Guten Tag,", 730) + printed(SENTENCE, 700)


@pytest.fixture(autouse=True)
def _tesseract():
    if lack := tesseract.missing():
        unavailable(lack)


def scan(content):
    page = pypdfium2.PdfDocument(pdf(content))[0]
    return page.render(scale=3, crop=(0, 550, 0, 50)).to_pil().convert("L")


def saved(image, kind="JPEG"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize("number", [0, 4])
def test_a_spoilt_photo_is_quoted_with_no_figure_changed(number):
    letter, random = printing.invented_letters("development")[number], Random(number)

    read = mark([page_text(each, 0) for each in photos(printing.printed(letter, random), random)])

    assert quotes(read, letter.deadline, MarkKind.DEADLINE)
    assert all(is_right or has_sign for _, is_right, has_sign in figures(letter, read))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_photo_is_read_whichever_way_up_it_is(degrees):
    page = page_text(saved(scan(NOTE).rotate(degrees + 4, expand=True, fillcolor=90)), 0)

    assert (page.paragraphs[-1].text, page.turn) == (SENTENCE, degrees)


def test_a_blurred_photo_gives_no_text():
    page = page_text(saved(scan(NOTE).filter(ImageFilter.GaussianBlur(5))), 0)

    assert (page.legibility in (Legibility.BLURRED, Legibility.NO_TEXT), page.text) == (True, "")


def test_a_ruled_table_is_read_row_by_row():
    rows = [("Strom", "412,80 EUR"), ("Gas", "1.038,15 EUR")]
    table = b"".join(
        b"55 %d 200 22 re 255 %d 150 22 re S " % (y - 7, y - 7)
        + printed(name, y)
        + printed(amount, y, x=262)
        for y, (name, amount) in zip((660, 638), rows, strict=True)
    )

    assert "Strom 412,80 EUR\nGas 1.038,15 EUR" in page_text(saved(scan(NOTE + table)), 0).text


def test_a_confident_misreading_is_outvoted_and_keeps_its_sign():
    picture = scan(printed(SENTENCE, 700))
    (line,) = tesseract.recognise(picture, tesseract.GERMAN)
    misread = [replace(word, text=word.text.replace("15.", "16."), confidence=1) for word in line]

    (words,) = checked([misread], picture)

    assert [word.text for word in words if word.is_unsure] == ["15.03.2026"]


def test_a_pdf_of_text_and_a_scan_has_each_page_read_in_its_way():
    document = pypdfium2.PdfDocument(pdf(NOTE))
    document.import_pages(pypdfium2.PdfDocument(saved(scan(NOTE), "PDF")))
    document.save(file := io.BytesIO())

    pages = [read_page(file.getvalue(), index) for index in range(2)]

    assert [(page.paragraphs[-1].text, page.is_recognised) for page in pages] == [
        (SENTENCE, False),
        (SENTENCE, True),
    ]


def test_a_pdfs_own_text_is_read_on_a_turned_page_and_in_a_forms_field():
    field = b"<< /Subtype /Widget /FT /Tx /T (Frist) /V (Bis 30.04.2026) /F 4 /DA (/F 11 Tf 0 g)"
    field += b" /Rect [60 600 300 620] >>"
    form = pdf(NOTE).replace(b"/Parent", b"/Rotate 90 /Annots [%s] /Parent" % field)
    form = form.replace(b"/Catalog", b"/Catalog /AcroForm << /Fields [] /NeedAppearances true >>")

    page = page_text(form, 0)

    assert list(filter(None, page.text.split("\n"))) == ["Guten Tag,", SENTENCE, "Bis 30.04.2026"]
    assert not page.is_recognised


def test_a_scanners_hidden_reading_is_not_trusted():
    assert page_text(pdf(PICTURE + b" 3 Tr " + NOTE * 5), 0).text == ""


def test_a_page_past_the_deadline_is_unread():
    with deadline(0.001):
        assert read_page(pdf(NOTE), 0).legibility is Legibility.UNREAD


def test_without_tesseract_only_a_pdfs_own_text_is_read_and_the_doctor_says_why(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))

    findings = examine_installation(Settings().data_dir)

    assert page_text(saved(scan(NOTE)), 0).legibility is Legibility.UNREAD
    assert SENTENCE in page_text(pdf(NOTE), 0).text
    assert "apt-get install tesseract-ocr" in next(f[1] for p, f in findings if p == "letters")


def test_missing_german_data_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))

    assert "no German data" in tesseract.missing()
