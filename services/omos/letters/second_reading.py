"""Finds the words that may be misread.

Tesseract can be confident of a wrong digit. So each figure is read twice more, at
other sizes and once by the English model, whose mistakes are other ones.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from PIL import Image
from rapidfuzz.distance import Levenshtein

from omos.letters import tesseract
from omos.letters.figures import CURRENCY, DATE, MONTH, NUMBER_WORD, SUM, UNIT, implausible
from omos.letters.letter import language_of
from omos.letters.sheet import TYPE_HEIGHT, sharpened
from omos.letters.words import Word

_LEAST_CONFIDENCE = 0.4
_LEAST_FOR_A_FIGURE = 0.7
_FIGURE = re.compile(rf"\d|\b(?:{MONTH}|{NUMBER_WORD})\b", re.IGNORECASE)
_DATE_OR_SUM = re.compile(f"{DATE}|{SUM}", re.IGNORECASE)
_ADDRESS = re.compile(r"^\d{5} [A-Z]\S+$|Postfach|\b(?:Tel|Fax|Telefon|Telefax)\b|^Mo\b")
_UNIT = re.compile(rf"{CURRENCY}|\b{UNIT}|\bUhr\b", re.IGNORECASE)
# The English model knows no umlauts, and nothing depends on these signs.
_ALIKE = str.maketrans("äöüß–—", "aoub--", "()\"'„“”‘’|")
# Tesseract takes no higher picture. Figures beyond these are all unsure.
_MOST_STRIPS = 300


def checked(lines: Sequence[Sequence[Word]], scan: Image.Image) -> list[list[Word]]:
    """The same lines, with `is_unsure` set."""
    language = language_of(" ".join(map(_text, lines)))
    spans = {index: span for index, line in enumerate(lines) if (span := _figures_in(line))}
    strips = [_strip(lines[index], *span, scan) for index, span in spans.items()][:_MOST_STRIPS]
    german = [_scaled(sharpened(strip), 1.0, 0.9) for strip in strips]
    english = [_scaled(strip, 1.25, 1.2) for strip in strips]
    readings = zip(
        tesseract.recognise_each(german, tesseract.GERMAN),
        tesseract.recognise_each(english, tesseract.ENGLISH),
        strict=True,
    )
    found = [list(line) for line in lines]
    for index, (start, end) in spans.items():
        found[index][start:end] = _compared(lines[index][start:end], *next(readings, ([], [])))
    return [_with_own_doubts(line, language) for line in found]


def _text(line: Sequence[Word]) -> str:
    return " ".join(word.text for word in line)


def _figures_in(line: Sequence[Word]) -> tuple[int, int] | None:
    """From the word before the first figure to the one after the last."""
    if _ADDRESS.search(_text(line)) and not _DATE_OR_SUM.search(_text(line)):
        return None
    found = [
        i for i, word in enumerate(line) if _FIGURE.search(word.text) or _UNIT.search(word.text)
    ]
    return (max(0, found[0] - 1), min(len(line), found[-1] + 2)) if found else None


def _compared(words: Sequence[Word], german: Sequence[Word], english: Sequence[Word]) -> list[Word]:
    """A figure that the later readings outvote is put right, and keeps its sign."""
    first = [word.text for word in words]
    disputed = {i for each in (german, english) for i in _disputed(first, [w.text for w in each])}
    voted = enumerate(_outvoted(words, german, english))
    return [replace(word, is_unsure=index in disputed) for index, word in voted]


def _with_own_doubts(line: Sequence[Word], language: str) -> list[Word]:
    odd = _touched([word.text for word in line], implausible(_text(line), language), gap=1)

    def is_unsure(index: int, word: Word) -> bool:
        least = _LEAST_FOR_A_FIGURE if _FIGURE.search(word.text) else _LEAST_CONFIDENCE
        is_faint = word.confidence < least and any(map(str.isalnum, word.text))
        return word.is_unsure or is_faint or index in odd

    return [replace(word, is_unsure=is_unsure(index, word)) for index, word in enumerate(line)]


def _outvoted(line: Sequence[Word], german: Sequence[Word], english: Sequence[Word]) -> list[Word]:
    """With the words on which both later readings agree in place of the first one's."""
    agreed = {_folded(word.text) for word in english}
    words = list(line)
    for edit in Levenshtein.editops([w.text for w in line], [w.text for w in german]):
        if edit.tag == "replace":
            own, other = line[edit.src_pos], german[edit.dest_pos]
            is_alike = abs(len(own.text) - len(other.text)) <= 1
            if is_alike and _folded(other.text) in agreed and _folded(own.text) not in agreed:
                words[edit.src_pos] = replace(own, text=other.text, confidence=other.confidence)
    return words


def _folded(word: str) -> str:
    return word.translate(_ALIKE)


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


def _strip(line: Sequence[Word], start: int, end: int, scan: Image.Image) -> Image.Image:
    words = line[start:end]
    top, bottom = min(word.top for word in words), max(word.bottom for word in words)
    # At a line's end it is wide enough for a digit that the first reading has left out.
    left = min(word.left for word in words) - (3 if start else 1.5 * TYPE_HEIGHT)
    right = max(word.right for word in words) + (3 if line[end:] else 1.5 * TYPE_HEIGHT)
    return scan.crop(
        (max(0, left), max(0, top - 3), min(scan.width, right), min(scan.height, bottom + 3))
    )


def _scaled(strip: Image.Image, across: float, down: float) -> Image.Image:
    size = (round(across * strip.width), round(down * strip.height))
    return strip.resize(size, Image.Resampling.BICUBIC)
