"""Reads the picture of a page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from omos.domain import Legibility
from omos.letters import tesseract
from omos.letters.layout import paragraphs
from omos.letters.letter import PageText
from omos.letters.second_reading import checked
from omos.letters.sheet import TYPE_HEIGHT, Sheet, sample
from omos.letters.words import Word, pieces

_CONFIDENT = 0.75
# Letters of confident words in a sample of lines that runs the right way.
_TELLING_LETTERS = 40
_FEWEST_LETTERS = 12
# With less of its letters in confident words, a page's sentences cannot be trusted.
_LEGIBLE_SHARE = 0.6
_BOLD_STROKE = 1.22


def recognised(picture: Image.Image) -> PageText:
    sheet = Sheet.of(picture)
    if sheet is None:
        return PageText(legibility=Legibility.NO_TEXT)
    scan, turn = _upright(sheet)
    lines = tesseract.recognise(scan, tesseract.GERMAN)
    lines = [piece for line in lines for piece in pieces(line) if not _is_noise(piece)]
    words = [word for line in lines for word in line]
    if not words:
        return PageText(legibility=Legibility.NO_TEXT)
    legible = _confident_letters(words)
    if legible < max(_FEWEST_LETTERS, _LEGIBLE_SHARE * sum(len(word.text) for word in words)):
        return PageText(legibility=Legibility.BLURRED)
    found = paragraphs(_with_bold(checked(lines, scan), scan))
    return PageText(legibility=Legibility.READ, paragraphs=found, is_recognised=True, turn=turn)


def _upright(sheet: Sheet) -> tuple[Image.Image, int]:
    """Reads a few lines both ways up, which is surer and quicker than Tesseract's own guess."""
    tried = []
    for tilt in sheet.tilts():
        scan = sheet.levelled(tilt)
        strip = sample(scan)
        both = tesseract.recognise_each([strip, strip.rotate(180)], tesseract.GERMAN)
        for flip, words in zip((0, 180), both, strict=True):
            turn = (flip - 90 * round(tilt.degrees / 90)) % 360
            letters = _confident_letters(word for word in words if len(word.text) > 2)
            tried.append((letters, scan.rotate(flip), turn))
        if max(letters for letters, _, _ in tried) >= _TELLING_LETTERS:
            break
    return max(tried, key=lambda each: each[0])[1:]


def _confident_letters(words: Iterable[Word]) -> int:
    return sum(len(word.text) for word in words if word.confidence >= _CONFIDENT)


def _is_noise(piece: Sequence[Word]) -> bool:
    """What a logo, a signature, a fold or the table is read as. An unreadable line is none."""
    letters = sum(character.isalnum() for word in piece for character in word.text)
    is_long = piece[-1].right - piece[0].left > 15 * TYPE_HEIGHT and letters >= 15
    has_figure = any(sum(map(str.isdigit, word.text)) >= 3 for word in piece)
    if is_long or has_figure:
        return False
    text = "".join(word.text for word in piece if word.confidence >= _CONFIDENT)
    return sum(map(str.isalnum, text)) < 3 and text not in ("€", "1.", "2.", "3.", "4.", "5.")


def _with_bold(lines: Sequence[Sequence[Word]], scan: Image.Image) -> list[list[Word]]:
    levels = np.asarray(scan)

    def stroke_width(line: Sequence[Word]) -> float:
        top, bottom = min(word.top for word in line), max(word.bottom for word in line)
        ink = levels[int(top) : int(bottom), int(line[0].left) : int(line[-1].right)] < 128
        return float(ink.sum() / max(1, np.diff(ink, axis=1).sum()))

    widths = list(map(stroke_width, lines))
    usual = np.median(np.repeat(widths, list(map(len, lines))))
    return [
        [replace(word, is_bold=bool(width > _BOLD_STROKE * usual)) for word in line]
        for line, width in zip(lines, widths, strict=True)
    ]
