"""Compares what was read with what was printed. It shares no pattern with the reading."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from benchmarks.letters.printing import InventedLetter
from omos.letters.letter import UNSURE, plain
from omos.store.readings import LetterReading, MarkKind

_ALIKE_PERCENT = 95
_MONTH = "(?:Jan|Feb|Mär|Mar|Apr|Mai|May|Jun|Jul|Aug|Sep|O[ck]t|Nov|De[cz])[a-z]*"
# Loose, so that a garbled date or sum still counts as one.
_FIGURE = re.compile(
    rf"(?:€|EUR )\d\S*|\S*\d\S*(?= ?(?:€|EUR|Euro))|\S*\d\S* {_MONTH}\S*(?: \d\S*)?"
    r"|\S*\d[.,]\S+[.,]\d\S*|\b\d\d\.\d\d\.\S*"
)


def quotes(read: LetterReading, expected: str, *kinds: MarkKind) -> bool:
    """Whether one mark is those words, but for a few letters, and with the same digits."""
    return any(
        fuzz.ratio(plain(mark.text), expected) >= _ALIKE_PERCENT
        and re.findall(r"\d", mark.text) == re.findall(r"\d", expected)
        for mark in read.marks
        if set(kinds) & set(mark.kinds)
    )


def figures(letter: InventedLetter, read: LetterReading) -> Iterable[tuple[str, bool, bool]]:
    """Each date and sum in the text shown, whether it was printed so, and whether it has a sign."""
    words = re.sub("[«»]", "", f"{letter.date} {letter.subject} {letter.text}")
    printed = {_bare(each) for each in _FIGURE.findall(words)}
    for shown in _FIGURE.findall("\n\n".join(page.text for page in read.pages)):
        yield shown, _bare(shown) in printed, UNSURE in shown


def _bare(figure: str) -> str:
    return re.sub(r"€|EUR|\s", "", plain(figure)).strip(".,;:()")
