"""Reads the picture of a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from omos.domain import Legibility
from omos.letters import tesseract
from omos.letters.layout import paragraphs
from omos.letters.leftovers import passed_over, without_rules
from omos.letters.letter import PageText
from omos.letters.second_reading import checked
from omos.letters.sheet import TYPE_HEIGHT, PhotographedSheet, is_upside_down, sample
from omos.letters.words import Word, pieces

_CONFIDENT = 0.75
_FEWEST_LETTERS = 12
# With less of its letters in confident words, a page's sentences cannot be trusted.
_LEGIBLE_SHARE = 0.6
_BOLD_STROKE = 1.22
# Tesseract's two commonest slips, in the places where nothing else can be meant.
_COMMA_FOR_A_STOP = re.compile(
    r"(?<!Herren)(?<!Madam),"
    r"(?= (?:D(?:er|ie|as|ies\w*|anach)|Bitte|Wir|Ich|Es|Wenn|Falls|Eine?|The) )"
)
_DOLLAR_FOR_A_SECTION = re.compile(
    r"\$(?=\S{0,4} \d+[a-z]?(?:\[\?\])? (?:Abs|Nr|Satz|des|[A-Z]\w*[A-Z]))"
)


def recognised(picture: Image.Image) -> PageText:
    sheet = PhotographedSheet.of(picture)
    if sheet is None:
        return PageText(legibility=Legibility.NO_TEXT)
    legibility = Legibility.NO_TEXT
    for scan, turn in _ways_up(sheet):
        lines = tesseract.recognise(scan, tesseract.GERMAN)
        lines = [piece for line in lines for piece in pieces(line) if not _is_noise(piece)]
        words = [word for line in lines for word in line]
        letters = sum(len(word.text) for word in words)
        if _confident_letters(words) >= max(_FEWEST_LETTERS, _LEGIBLE_SHARE * letters):
            lines += passed_over(scan, words)
            found = paragraphs(_with_bold(checked(lines, scan), scan))
            found = tuple(replace(each, text=_mended(each.text)) for each in found)
            return PageText(
                legibility=Legibility.READ, paragraphs=found, is_recognised=True, turn=turn
            )
        legibility = Legibility.BLURRED if words else legibility
    return PageText(legibility=legibility)


def _ways_up(sheet: PhotographedSheet) -> Iterator[tuple[Image.Image, int]]:
    """The likeliest by the shapes of the words, and then the one of which a sample reads best."""
    tilt = sheet.tilt()
    scan = without_rules(sheet.levelled(tilt))
    flip = 180 * is_upside_down(scan)
    yield scan.rotate(flip), tilt.turn(flip)
    across = sheet.tilt(across=tilt)
    ways = [
        (picture.rotate(flip), own.turn(flip))
        for picture, own in ((scan, tilt), (without_rules(sheet.levelled(across)), across))
        for flip in (0, 180)
    ]
    samples = tesseract.recognise_each([sample(picture) for picture, _ in ways], tesseract.GERMAN)
    letters = [_confident_letters(w for w in words if len(w.text) > 2) for words in samples]
    best = ways[letters.index(max(letters))]
    if max(letters) >= _FEWEST_LETTERS and best[1] != tilt.turn(flip):
        yield best


def _mended(text: str) -> str:
    return _COMMA_FOR_A_STOP.sub(".", _DOLLAR_FOR_A_SECTION.sub("§", text))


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
    return sum(map(str.isalnum, text)) < 3 and not re.fullmatch(r"\d*€|\d\.", text)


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
