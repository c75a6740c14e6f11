"""A word on a page, whether a PDF holds it or Tesseract has recognised it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

# In heights of the type.
_WIDEST_SPACE = 2.0
_NARROWEST_GUTTER = 0.8
# So many other lines nearby must begin at a gap, for it to run between columns.
_LINES_OF_A_COLUMN = 3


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


def cut_at_gutters(lines: Sequence[Sequence[Word]]) -> Iterator[Sequence[Word]]:
    """Two columns may be no further apart than a wide space, but that space runs straight down."""
    # Typewritten words stand under each other by chance, so only gaps that stand out count here.
    starts = [line[index] for line in lines for index in (0, *_gaps(line, spaces=1.5))]

    def begins_a_column(word: Word, size: float) -> bool:
        near = (each for each in starts if each != word and abs(each.top - word.top) < 9 * size)
        return sum(abs(each.left - word.left) < size / 2 for each in near) >= _LINES_OF_A_COLUMN

    for line in lines:
        gutters = [i for i in _gaps(line, spaces=0) if begins_a_column(line[i], type_size(line))]
        yield from (line[start:end] for start, end in pairwise([0, *gutters, len(line)]))


def _gaps(line: Sequence[Word], *, spaces: float) -> list[int]:
    """The words after a gap that may be a gutter, and is so many of the line's own spaces wide."""
    gaps = [word.left - before.right for before, word in pairwise(line)]
    least = max(_NARROWEST_GUTTER * type_size(line), spaces * sorted(gaps or [0])[len(gaps) // 4])
    return [index for index, gap in enumerate(gaps, start=1) if gap > least]
