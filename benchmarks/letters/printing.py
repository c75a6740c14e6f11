"""Sets an invented letter as a PDF, in one of the layouts that offices use."""

import io
import re
import tomllib
from collections.abc import Iterator
from ctypes import c_float
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pypdfium2
from pypdfium2 import raw

_WIDTH, _HEIGHT, _LEFT, _LAST_LINE = 595, 842, 68, 745
# PDFium brings these along, so the pages look the same on every machine.
_FONTS = (("Helvetica", "Helvetica-Bold"), ("Times-Roman", "Times-Bold"))
_SYLLABLE_END = re.compile(r"(?<=[a-zäöü]{3})(?=[bdfgklmnrstwz][aeiouäöü][a-zäöüß]{2})")
_FOOT = (
    ("Postanschrift", "Am Markt 14", "12345 Musterstadt"),
    ("Öffnungszeiten", "Mo bis Fr 8:00 - 12:00 Uhr", "Do 14:00 - 17:30 Uhr"),
    ("Bankverbindung", "IBAN DE00 1234 5678 0000 4711 08", "BIC MUSTDEXX"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class InventedLetter:
    sender: str
    date: str
    subject: str
    text: str
    needs: list[str] = field(default_factory=list)
    is_high_stakes: bool = False
    is_english: bool = False

    @property
    def deadline(self) -> str:
        return self.text.partition("«")[2].partition("»")[0]


def invented_letters(name: str) -> list[InventedLetter]:
    text = Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")
    return [InventedLetter(**entry) for entry in tomllib.loads(text)["letters"]]


class _Press:
    def __init__(self, random: Random) -> None:
        self.document = pypdfium2.PdfDocument.new()
        self.page = self.document.new_page(_WIDTH, _HEIGHT)
        self.fonts = random.choice(_FONTS)
        self.size = random.choice((10, 11, 11, 12))
        self.pitch = self.size * random.choice((1.2, 1.3, 1.5))
        self.hyphenates = random.random() < 0.6
        self.has_margin = random.random() < 0.35
        self.right = 425 if self.has_margin else 535
        self.y = 0.0

    def put(self, text: str, x: float, y: float, size: float = 0, *, bold: bool = False) -> None:
        item = self._item(text, size or self.size, bold=bold)
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, x, _HEIGHT - y)
        raw.FPDFPage_InsertObject(self.page, item)

    def width(self, text: str, *, bold: bool = False) -> float:
        item, bounds = self._item(text, self.size, bold=bold), [c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(item, *bounds)
        raw.FPDFPageObj_Destroy(item)
        return bounds[2].value

    def paragraph(self, text: str, *, bold: bool = False) -> None:
        label, _, value = text.partition(" | ")
        for line in self._lines(label, bold=bold):
            if self.y > _LAST_LINE:
                self.finish_page()
                self.page, self.y = self.document.new_page(_WIDTH, _HEIGHT), 100
                self.put(f"Seite {len(self.document)}", 270, 55, 9)
            self.put(line, _LEFT, self.y, bold=bold)
            if value:
                self.put(value, self.right - 20 - self.width(value), self.y)
            self.y += self.pitch
        self.y += 0 if value or text.startswith("- ") else 0.8 * self.pitch

    def finish_page(self) -> None:
        for column, lines in enumerate(_FOOT):
            for row, line in enumerate(lines):
                self.put(line, _LEFT + 155 * column, 785 + 9 * row, 7)
        self.page.gen_content()

    def _lines(self, text: str, *, bold: bool) -> Iterator[str]:
        def fits(line: str) -> bool:
            return _LEFT + self.width(line, bold=bold) <= self.right

        line, *words = text.split()
        for word in words:
            if fits(f"{line} {word}"):
                line += f" {word}"
                continue
            ends = [end.start() for end in _SYLLABLE_END.finditer(word) if self.hyphenates]
            cut = max((end for end in ends if fits(f"{line} {word[:end]}-")), default=0)
            yield f"{line} {word[:cut]}-" if cut else line
            line = word[cut:]
        yield line

    def _item(self, text: str, size: float, *, bold: bool) -> object:
        item = raw.FPDFPageObj_NewTextObj(self.document, self.fonts[bold].encode(), size)
        raw.FPDFText_SetText(item, (raw.FPDF_WCHAR * (len(text) + 1))(*map(ord, text)))
        return item


def printed(letter: InventedLetter, random: Random) -> bytes:
    press = _Press(random)
    press.put(letter.sender, random.choice((_LEFT, 200)), 70, 15, bold=True)
    press.put(f"{letter.sender} · Postfach 11 20 · 12345 Musterstadt", _LEFT, 140, 7)
    for row, line in enumerate(("An die Bewohner", "Beispielweg 27", "12347 Musterstadt")):
        press.put(line, _LEFT, 162 + row * press.pitch)
    references = {
        "Unser Zeichen": f"{random.randrange(100, 999)}-K/{random.randrange(1000, 9999)}",
        "Telefon": "01234 567-890",
        "Zimmer": str(random.randrange(10, 400)),
        "Datum": letter.date,
    }
    for row, (label, value) in enumerate(references.items()):
        if press.has_margin:
            press.put(label, 455, 290 + 31 * row, 8, bold=True)
            press.put(value, 455, 301 + 31 * row, 8)
        else:
            press.put(f"{label}:", 370, 158 + 13 * row, 9)
            press.put(value, 445, 158 + 13 * row, 9)
    press.y = 280
    press.paragraph(letter.subject, bold=random.random() < 0.8)
    press.paragraph("Dear Sir or Madam," if letter.is_english else "Sehr geehrte Damen und Herren,")
    # So low that the text runs on to a second page.
    press.y = (
        _LAST_LINE - random.randrange(2, 6) * press.pitch if random.random() < 0.25 else press.y
    )
    for line in re.sub("[«»]", "", letter.text).strip().split("\n"):
        press.paragraph(line.removeprefix("# "), bold=line.startswith("# "))
    press.y += press.pitch
    press.paragraph("Yours faithfully" if letter.is_english else "Mit freundlichen Grüßen")
    press.finish_page()
    file = io.BytesIO()
    press.document.save(file)
    return file.getvalue()
