"""The text that a PDF's page holds itself."""

from collections.abc import Iterator, Sequence
from statistics import median, mode
from typing import Any

from pypdfium2 import raw

from omos.guide.sources.office.pdf import Glyph, by_line, glyphs_of, printed_line, runs_leftward
from omos.guide.sources.office.pdf_layout import RAISED
from omos.letters.words import Word

# A scanner's stamp or a page number is not yet a text.
_FEWEST_LETTERS = 40
# Nor is a heading above a scanned letter.
_FEWEST_BESIDE_A_PICTURE = 300
_LARGE_PICTURE_SHARE = 0.25
_MOST_UNKNOWN_SHARE = 0.02
_MOST_SLANT = 10
_LONGEST_WORD = 100


def own_lines(page: Any) -> list[list[Word]] | None:
    """None where the page has to be read as a picture."""
    glyphs = list(glyphs_of(page))
    # A form's number up the margin would be placed in the middle of the text.
    usual = mode(glyph.degrees for glyph in glyphs) if glyphs else 0
    glyphs = [glyph for glyph in glyphs if abs(glyph.degrees - usual) < _MOST_SLANT]
    lines = [line for line in by_line(glyphs) if not runs_leftward(line)]
    letters = sum(map(len, lines))
    unknown = sum(glyph.text == "\ufffd" for glyph in glyphs)
    drawings = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH])
    is_mostly_drawn = letters < _FEWEST_LETTERS and any(drawings)
    if not letters or is_mostly_drawn or unknown > _MOST_UNKNOWN_SHARE * letters:
        return None
    return None if _is_a_scan(page, letters) else [list(_words(line)) for line in lines]


def _is_a_scan(page: Any, letters: int) -> bool:
    """A scanner hides its own reading in or under the picture, and marks none of its doubts."""
    width, height = page.get_size()
    visible = hidden = 0
    has_picture = False
    for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]):
        if each.type == raw.FPDF_PAGEOBJ_TEXT:
            is_hidden = raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            hidden, visible = hidden + is_hidden, visible + (not is_hidden)
            continue
        left, bottom, right, top = each.get_bounds()
        share = (right - left) * (top - bottom) / (width * height)
        has_picture |= share > _LARGE_PICTURE_SHARE
        if share > 1 - _LARGE_PICTURE_SHARE:
            visible, hidden = 0, hidden + visible
    return hidden > visible or (has_picture and letters < _FEWEST_BESIDE_A_PICTURE)


def _words(line: Sequence[Glyph]) -> Iterator[Word]:
    baseline = median(glyph.across for glyph in line)
    start = 0
    for end in range(1, len(line) + 1):
        if end in (len(line), start + _LONGEST_WORD) or _is_apart(line[end - 1], line[end]):
            word, start = printed_line(list(line[start:end])), end
            yield Word(
                text=word.text.replace(RAISED, ""),
                left=word.left,
                right=word.right,
                top=-baseline - 0.75 * word.size,
                bottom=-baseline,
                is_bold=word.is_bold,
                is_unsure="\ufffd" in word.text,
            )


def _is_apart(before: Glyph, glyph: Glyph) -> bool:
    # A raised footnote mark must not turn 25 into 251.
    is_raised = glyph.across - before.across > 0.2 * before.size
    return glyph.follows_space or is_raised or abs(glyph.along - before.along) > 2 * before.size
