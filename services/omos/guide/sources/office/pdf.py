"""The printed lines of a PDF file, with their places and type."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low
from typing import Any

import pypdfium2
from pypdfium2 import raw

from omos.domain import InputError
from omos.guide.sources.office.archives import OTHER_FORMAT
from omos.guide.sources.office.conversion import DAMAGED, ENCRYPTED, serve
from omos.guide.sources.office.pdf_layout import RAISED, PrintedLine, layout_html

MAX_PAGES = 200

# A scanner's stamp or a page number is not yet a text.
_LEAST_LETTERS = 40
_MOST_UNKNOWN_SHARE = 0.05
_MARGIN_SHARE = 0.09
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# PDFium's marks for a hyphen at the end of a line.
_HYPHENS = {2: "-", 0xFFFE: "-"}


@dataclass(frozen=True, slots=True)
class Glyph:
    """Its place is measured along and across the writing, so that turned pages read alike."""

    text: str
    along: float
    across: float
    degrees: int
    size: float
    is_bold: bool
    follows_space: bool
    is_in_margin: bool


def pdf_html(data: bytes) -> dict[str, object]:
    """With the numbers of the pages that are only pictures, and of those that lose lines."""
    document = open_pdf(data)
    if len(document) > MAX_PAGES:
        raise InputError("has more than 200 pages; split it")
    pages, pictures, leftward = [], [], []
    lost_letters = 0
    for number, page in enumerate(document, start=1):
        letters = list(glyphs_of(page))
        if len(letters) < _LEAST_LETTERS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            pictures.append(number)
        # PDFium returned half the words of an Arabic page backwards.
        kept = [each for each in by_line(letters) if not runs_leftward(each)]
        if lost := len(letters) - sum(map(len, kept)):
            leftward.append(number)
            lost_letters += lost
        dots = _dots(page)
        pages.append([_with_bullet(printed_line(each), dots) for each in kept])
        page.close()
    text = "".join(line.text for lines in pages for line in lines)
    if lost_letters > len(text):
        raise InputError("is written right to left, which a PDF garbles; use the Word file")
    if len(pictures) == len(pages) or not text:
        raise InputError(
            "is a scan or a picture with no text; use the original, or run text recognition (OCR)"
        )
    if text.count("\ufffd") > _MOST_UNKNOWN_SHARE * len(text):
        raise InputError("has a font whose letters cannot be read; use the original document")
    return {"html": layout_html(pages), "pictures": pictures, "leftward": leftward}


def open_pdf(data: bytes) -> Any:
    if b"%PDF-" not in data[:1024]:
        raise InputError(OTHER_FORMAT)
    # PDFium would read what is left of a file that was cut off, and say nothing.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise InputError(DAMAGED)
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}
        raise InputError(ENCRYPTED if is_locked else DAMAGED) from None
    return document


def glyphs_of(page: Any) -> Iterator[Glyph]:
    text_page = page.get_textpage()
    left, bottom, right, top = page.get_bbox()
    margin = _MARGIN_SHARE * (top - bottom)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    font = ctypes.create_string_buffer(256)
    follows_space = False
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(text_page, index)
        text = _HYPHENS.get(code) or chr(code)
        if text.isspace():
            follows_space = True
            continue
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        # Layout programs leave spare text beside the page.
        if not (left - 1 <= x.value <= right and bottom - 1 <= y.value <= top):
            continue
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        raw.FPDFText_GetFontInfo(text_page, index, font, len(font), None)
        angle = math.atan2(matrix.b, matrix.a)
        is_unknown = raw.FPDFText_HasUnicodeMapError(text_page, index) == 1 or text < " "
        yield Glyph(
            "\ufffd" if is_unknown else text,
            along=x.value * math.cos(angle) + y.value * math.sin(angle),
            across=y.value * math.cos(angle) - x.value * math.sin(angle),
            degrees=round(math.degrees(angle)),
            size=abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d),
            is_bold=bool(_BOLD_FONT.search(font.value)),
            follows_space=follows_space,
            is_in_margin=not bottom + margin < y.value < top - margin,
        )
        follows_space = False


def by_line(letters: list[Glyph]) -> list[list[Glyph]]:
    lines = [letters[:1]] if letters else []
    for before, letter in pairwise(letters):
        if abs(letter.across - before.across) > 0.7 * max(letter.size, before.size):
            lines.append([])
        lines[-1].append(letter)
    return lines


def runs_leftward(letters: list[Glyph]) -> bool:
    return any(unicodedata.bidirectional(letter.text) in {"R", "AL"} for letter in letters)


def _dots(page: Any) -> list[tuple[float, float]]:
    """The centres of the small shapes that some programs draw for bullets."""
    shapes = (shape.get_bounds() for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], 1))
    return [
        ((left + right) / 2, (bottom + top) / 2)
        for left, bottom, right, top in shapes
        if 2 < right - left < 8 and 2 < top - bottom < 8
    ]


def _with_bullet(line: PrintedLine, dots: list[tuple[float, float]]) -> PrintedLine:
    has_dot = any(
        0 < line.left - x < 2 * line.size and 0 < y - line.baseline < 0.7 * line.size
        for x, y in dots
    )
    return replace(line, text=f"• {line.text}") if has_dot else line


def _is_justified(letters: list[Glyph], size: float) -> bool:
    """Then the gaps may be as wide as a table's, but all are alike."""
    gaps = [b.along - a.along for a, b in pairwise(letters) if b.follows_space]
    is_words = 2 * sum(letter.text.isalpha() for letter in letters) > len(letters)
    return is_words and len(gaps) > 1 and max(gaps) - min(gaps) < 0.8 * size


def printed_line(letters: list[Glyph]) -> PrintedLine:
    size = median_low(letter.size for letter in letters)
    across = median_low(letter.across for letter in letters)
    is_prose = _is_justified(letters, size)
    parts = []
    for before, letter in pairwise([letters[0], *letters]):
        is_column = not is_prose and letter.along - before.along > 2.2 * max(size, before.size)
        is_raised = letter.size < 0.9 * size and letter.across - across > 0.2 * size
        parts += [
            "\t" if is_column else " " * letter.follows_space,
            RAISED * is_raised,
            letter.text,
        ]
    text = _LIGATURE.sub(lambda form: unicodedata.normalize("NFKC", form[0]), "".join(parts))
    # A letter beyond the basic plane comes in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return PrintedLine(
        text=unicodedata.normalize("NFC", text).strip(),
        left=min(letter.along for letter in letters),
        right=max(letter.along for letter in letters) + size / 2,
        baseline=across,
        size=round(size * 2) / 2,
        is_bold=all(letter.is_bold for letter in letters if letter.text.isalnum()),
        is_in_margin=letters[0].is_in_margin,
    )


if __name__ == "__main__":
    serve(pdf_html)
