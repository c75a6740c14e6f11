"""Puts a letter's words in reading order: a head in two columns, a margin, tables and prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from omos.language.sentences import is_left_open
from omos.letters.figures import SUM, any_of
from omos.letters.letter import UNSURE, PrintedParagraph
from omos.letters.words import Word, cut_at_gutters, pieces, type_size

SALUTATION = re.compile(
    r"Sehr gee?h?r|Guten (?:Tag|Morgen)|Liebe[rs]? |Hallo\b|Werte[r]? |Dear |Hello\b|To whom"
)
BULLET = re.compile(r"(?:[•◦▪■●○·*»\ue000-\uf8ff–—-]|[eo](?= [A-ZÄÖÜ]))(?: |$)")
_NUMBER = re.compile(r"(?:\d{1,2}[.)]|[a-z]\))(?: |$)")
_LABEL = re.compile(r"[A-ZÄÖÜ][\w ./-]{1,24}: ")
_SUM = any_of(SUM)
_UNFINISHED = re.compile(r" [a-zäöü]{2}.*[^.:!?]$")
_TOWN = re.compile(r"\d{5} [A-ZÄÖÜ]")
_SHARED_ENDING = re.compile(r"(?:und|oder|bzw|sowie|bis|and|or)\b")
_CLOSING_MARKS = re.compile(r"[.,;:!?)“”\"]*$")
# In characters: a line of prose, and a line of a narrow column.
_LONG, _COLUMN = 45, 22


@dataclass(frozen=True)
class _Line:
    words: tuple[Word, ...]
    is_aside: bool = False
    # Made of a table's cells.
    is_row: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(map(_shown, self.words))

    @cached_property
    def size(self) -> float:
        return type_size(self.words)

    @cached_property
    def middle(self) -> float:
        return median((word.top + word.bottom) / 2 for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Body:
    """The main column."""

    left: float
    right: float
    top: float
    size: float
    # From one line to the next.
    pitch: float


def paragraphs(lines: Sequence[Sequence[Word]]) -> tuple[PrintedParagraph, ...]:
    cut = cut_at_gutters([piece for line in lines for piece in pieces(line)])
    found = [_Line(tuple(piece)) for piece in cut]
    found.sort(key=lambda line: line.middle)
    body = _body(found)
    found = [replace(line, is_aside=_is_aside(line, found, body)) for line in found]
    blocks = _left_to_right(_blocks(_rows(found, body), body))
    first, height = found[0].middle, found[-1].middle - found[0].middle or 1
    # A margin's notes come after the text, so that they cut no sentence.
    blocks.sort(key=lambda block: block[0].is_aside and block[0].middle > body.top)
    return tuple(
        PrintedParagraph(
            text=_joined(block, body),
            stands_out=block[0].is_bold or block[0].size > 1.3 * body.size,
            top=round((block[0].middle - first) / height, 3),
            is_aside=block[0].is_aside,
        )
        for block in blocks
    )


def _shown(word: Word) -> str:
    if not word.is_unsure:
        return word.text
    # The stop of "15. März" is part of the word, and a hyphen must stay at the line's end.
    is_ordinal = re.fullmatch(r"\d{1,2}\.", word.text)
    bare = word.text if is_ordinal else _CLOSING_MARKS.sub("", word.text)
    return f"{bare}{UNSURE}{word.text[len(bare) :]}"


def _body(lines: Sequence[_Line]) -> _Body:
    longest = max(len(line.text) for line in lines)
    prose = [line for line in lines if len(line.text) >= min(_LONG, 0.7 * longest)]
    size = median(line.size for line in prose)
    prose = [line for line in prose if line.size >= 0.8 * size]
    column = [line for line in lines if any(abs(line.left - p.left) < size for p in prose)]
    # Below a sentence that fits one line comes the gap between paragraphs.
    wrapped = [line for line in prose if _UNFINISHED.search(line.text)]
    drops = [b.middle - a.middle for a, b in pairwise(column) if a in wrapped]
    drops = sorted(drop for drop in drops if drop > size) or [2.2 * size]
    rights = sorted(line.right for line in prose)
    return _Body(
        left=min(line.left for line in prose),
        right=rights[len(rights) // 2],
        top=next((line.middle for line in lines if SALUTATION.match(line.text)), prose[0].middle),
        size=size,
        pitch=min(drops[len(drops) // 3], 3.5 * size),
    )


def _is_aside(line: _Line, lines: Sequence[_Line], body: _Body) -> bool:
    if line.right < body.left - body.size:
        return len(line.text) > 3
    if line.left < body.right - body.size:
        below = (each for each in lines if each.middle >= line.middle)
        return line.middle > body.top and all(each.size < 0.8 * body.size for each in below)
    # A column of sums may stand further right than any prose reaches.
    level = (each for each in lines if abs(each.middle - line.middle) < body.size)
    return not _SUM.search(line.text) or any(len(each.text) > _LONG for each in level)


def _is_value(line: _Line) -> bool:
    return 2 * sum(map(str.isalpha, re.sub("EUR|Euro|Uhr", "", line.text))) < len(line.text) - 1


def _is_item_mark(line: _Line) -> bool:
    return len(line.text) == 1 or bool(_NUMBER.fullmatch(line.text))


def _rows(lines: Sequence[_Line], body: _Body) -> list[_Line]:
    """Joins what stands side by side and belongs together."""
    rows: list[_Line] = []
    for line in sorted(lines, key=lambda line: line.left):
        level = (r for r in rows if abs(r.middle - line.middle) < 0.6 * min(r.size, line.size))
        before = max(level, key=lambda row: row.right, default=None)
        if before and _belong_together(before, line, lines, body):
            is_table = line.left - before.right > 3 * body.size or _is_value(line)
            is_row = before.is_row or (is_table and not _is_item_mark(before))
            rows.remove(before)
            line = replace(before, words=(*before.words, *line.words), is_row=is_row)
        rows.append(line)
    return sorted(rows, key=lambda row: row.middle)


def _belong_together(before: _Line, line: _Line, lines: Sequence[_Line], body: _Body) -> bool:
    gap, width = line.left - before.right, body.right - body.left
    column = [each for each in lines if abs(each.left - line.left) < body.size]
    is_a_column_of_text = sum(len(each.text) >= _COLUMN for each in column) >= 4
    if (gap < body.size and not is_a_column_of_text and not line.is_aside) or _is_item_mark(before):
        return gap < width / 4
    if before.text.endswith(":") and len(before.text) < _LONG and gap < width / 3:
        return True
    if before.is_aside != line.is_aside:
        return False
    if line.middle < body.top:
        is_on_one_side = before.left > body.left + width / 3 or line.left < body.left + width / 3
        return is_on_one_side and gap < width / 4
    is_small_print = max(before.size, line.size) < 0.8 * body.size and not _is_value(line)
    return not (is_a_column_of_text or is_small_print)


def _blocks(lines: Sequence[_Line], body: _Body) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    for line in lines:
        above = [b for b in blocks if b[-1].left < line.right and line.left < b[-1].right]
        block = max(above, key=lambda block: block[-1].middle, default=None)
        if block and _continues(block[-1], line, body):
            block.append(line)
        else:
            blocks.append([line])
    return blocks


def _left_to_right(blocks: Sequence[list[_Line]]) -> list[list[_Line]]:
    """From the top down, but each block after those that stand to the left of it."""
    rights = [max(line.right for line in block) for block in blocks]

    def place(block: Sequence[_Line]) -> tuple[float, float]:
        left, top, bottom = block[0].left, block[0].middle, block[-1].middle + block[-1].size
        beside = (other for other, right in zip(blocks, rights, strict=True) if right < left)
        return max([top, *(other[0].middle for other in beside if other[0].middle < bottom)]), left

    return sorted(blocks, key=place)


def _continues(before: _Line, line: _Line, body: _Body) -> bool:
    if before.is_aside != line.is_aside or line.middle - before.middle > 1.3 * body.pitch:
        return False
    if SALUTATION.match(line.text) and not is_left_open(before.text):
        return False
    is_alike = before.is_bold == line.is_bold and 0.6 < before.size / line.size < 1.6
    # In a shadow, one line of an address may seem bold.
    return is_alike or bool(_TOWN.match(line.text)) or _is_wrapped(before, line, body.right)


def _joined(block: Sequence[_Line], body: _Body) -> str:
    edge = max(line.right for line in block)
    is_narrow_prose = len(block) > 2 and block[-1].text.endswith(".")
    edge = edge if is_narrow_prose else max(edge, body.right)
    text = block[0].text
    for before, line in pairwise(block):
        hyphen = re.search(rf"(\w)[-\xad¬]({re.escape(UNSURE)})?$", text)
        if hyphen and not _SHARED_ENDING.match(line.text) and not line.is_row:
            is_split = hyphen[1].isalpha() and line.text[0].islower()
            if is_split:
                text = text[: hyphen.end(1)] + (hyphen[2] or "")
            text = _sign_last(text, line.text)
        else:
            text += (" " if _is_wrapped(before, line, edge) else "\n") + line.text
    return text


def _sign_last(text: str, rest: str) -> str:
    """Joins the halves of a word. If the first is unsure, the whole is."""
    if not text.endswith(UNSURE):
        return text + rest
    return text.removesuffix(UNSURE) + re.sub(
        r"^\w*(?:\[\?\])?", lambda half: half[0].removesuffix(UNSURE) + UNSURE, rest
    )


def _is_wrapped(before: _Line, line: _Line, edge: float) -> bool:
    """Whether the line ended only because it was full."""
    if before.is_row or line.is_row or BULLET.match(line.text) or SALUTATION.match(before.text):
        return False
    last = before.words[-1].text
    # A date may wrap to the start of a line, as in "bis zum / 15. März".
    if _NUMBER.match(line.text) and last.endswith((".", ":", ",", ";")):
        return False
    if is_left_open(before.text) or (line.text[0].islower() and len(before.text) > 1.2 * _COLUMN):
        return True
    if _LABEL.match(line.text) and (_LABEL.match(before.text) or last.endswith(":")):
        return False
    needed = line.words[0].right - line.words[0].left + 0.15 * (edge - before.left)
    is_full = before.right + needed > edge or (last.isalpha() and last.islower())
    return is_full and len(before.text) > (_COLUMN if last.islower() else 1.5 * _COLUMN)
