"""Finds the words that may be misread.

Tesseract can be confident of a wrong digit. So each line with a figure is read twice more, at
other sizes and once by the English model, whose mistakes are other ones.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from PIL import Image
from rapidfuzz.distance import Levenshtein

from omos.letters import tesseract
from omos.letters.figures import CURRENCY, MONTH, NUMBER_WORD, UNIT, implausible
from omos.letters.sheet import TYPE_HEIGHT, sharpened
from omos.letters.words import Word

_LEAST_CONFIDENCE = 0.4
_LEAST_FOR_A_FIGURE = 0.7
_FIGURE = re.compile(rf"\d|\b(?:{MONTH}|{NUMBER_WORD})\b", re.IGNORECASE)
_BESIDE_A_FIGURE = re.compile(rf"{CURRENCY}|\b{UNIT}|\bUhr\b", re.IGNORECASE)
# The English model knows no umlauts, and nothing depends on these signs.
_ALIKE = str.maketrans("äöüß–—", "aoub--", "()\"'„“”‘’|")
# A line of Tesseract's may be no higher than this allows.
_STRIPS_AT_ONCE = 300


def checked(lines: Sequence[Sequence[Word]], scan: Image.Image) -> list[list[Word]]:
    """The same words, with `is_unsure` set."""
    texts = [" ".join(word.text for word in line) for line in lines]
    again = [i for i, t in enumerate(texts) if _FIGURE.search(t) or _BESIDE_A_FIGURE.search(t)]
    again = again[:_STRIPS_AT_ONCE]
    strips = [_strip(lines[index], scan) for index in again]
    readings: dict[int, list[list[Word]]] = {index: [] for index in again}
    for language, pictures in (
        (tesseract.GERMAN, [_scaled(sharpened(strip), 1.15, 1.0) for strip in strips]),
        (tesseract.ENGLISH, [_scaled(strip, 1.25, 1.2) for strip in strips]),
    ):
        found = tesseract.recognise_each(pictures, language) if pictures else []
        for index, words in zip(again, found, strict=True):
            readings[index].append(words)
    return [_marked(line, readings.get(index, [[]])) for index, line in enumerate(lines)]


def _marked(line: Sequence[Word], readings: Sequence[Sequence[Word]]) -> list[Word]:
    texts = [word.text for word in line]
    doubted = _touched(texts, implausible(" ".join(texts)), gap=1)
    for reading in readings:
        doubted |= _disputed(texts, [word.text for word in reading])

    def is_unsure(index: int, word: Word) -> bool:
        least = _LEAST_FOR_A_FIGURE if _FIGURE.search(word.text) else _LEAST_CONFIDENCE
        return index in doubted or (word.confidence < least and any(map(str.isalnum, word.text)))

    return [replace(word, is_unsure=is_unsure(index, word)) for index, word in enumerate(line)]


def _disputed(first: Sequence[str], second: Sequence[str]) -> set[int]:
    """The positions of the words in which the second reading has another figure, or one more."""
    ours, theirs = list(map(_comparable, first)), list(map(_comparable, second))
    disputed = set()
    for edit in Levenshtein.opcodes("".join(ours), "".join(theirs)):
        if edit.tag == "equal":
            continue
        own, other = (edit.src_start, edit.src_end), (edit.dest_start, edit.dest_end)
        has_figure = re.search(r"\d", "".join(theirs)[slice(*other)])
        touched = _touched(ours, [own])
        if edit.tag == "insert" and has_figure:
            touched = _touched(ours, [(own[0] - 1, own[1] + 1)])
        disputed |= {index for index in touched if has_figure or _FIGURE.search(first[index])}
    return disputed


def _comparable(word: str) -> str:
    return word.lower().translate(_ALIKE).strip(".,;:")


def _touched(words: Sequence[str], spans: Sequence[tuple[int, int]], gap: int = 0) -> set[int]:
    starts = accumulate((len(word) + gap for word in words), initial=0)
    return {
        index
        for index, (word, start) in enumerate(zip(words, starts, strict=False))
        if any(begin < start + len(word) and start < end for begin, end in spans)
    }


def _strip(line: Sequence[Word], scan: Image.Image) -> Image.Image:
    top, bottom = min(word.top for word in line), max(word.bottom for word in line)
    left, right = min(word.left for word in line), max(word.right for word in line)
    # Wide enough for a digit that the first reading has left out.
    left, right = max(0, left - 1.5 * TYPE_HEIGHT), min(scan.width, right + 1.5 * TYPE_HEIGHT)
    return scan.crop((left, max(0, top - 3), right, min(scan.height, bottom + 3)))


def _scaled(strip: Image.Image, across: float, down: float) -> Image.Image:
    size = (round(across * strip.width), round(down * strip.height))
    return strip.resize(size, Image.Resampling.BICUBIC)
