"""A word on a page, whether a PDF holds it or Tesseract has recognised it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

# In heights of the type.
_WIDEST_SPACE = 2.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Word:
    """Its place is measured from the upper left corner, in any unit."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_bold: bool = False
    confidence: float = 1.0
    is_unsure: bool = False


def type_size(words: Sequence[Word]) -> float:
    """About the height of a capital, since most words have one or a tall letter."""
    return median(word.bottom - word.top for word in words) or 1.0


def pieces(line: Sequence[Word]) -> list[list[Word]]:
    """The line, cut at each gap that is too wide for a space."""
    widest = _WIDEST_SPACE * type_size(line)
    found = [[line[0]]]
    for before, word in pairwise(line):
        if not -widest < word.left - before.right < widest:
            found.append([])
        found[-1].append(word)
    return found
