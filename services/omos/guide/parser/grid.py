"""A table's cells by row and column, with spanning cells in every place that they cover."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from omos.domain import InputError
from omos.guide.parser.blocks import Block, Row, TextRun
from omos.guide.parser.styles import Element, is_hidden, is_struck_out
from omos.language.sentences import is_left_open

MAX_TABLE_PLACES = 50_000
_MAX_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class Cell:
    blocks: tuple[Block, ...] = ()
    # Written as `th`, or within `thead`.
    is_header: bool = False

    @cached_property
    def row(self) -> Row:
        """All its text in one row. A comma keeps two items or numbers apart."""
        rows = [row for block in self.blocks for row in block.rows]
        runs: list[TextRun] = []
        for previous, row in zip([None, *rows], rows, strict=False):
            if previous:
                runs.append(TextRun(", " if self._needs_comma(previous.text, row.text) else " "))
            runs += row.runs
        return Row(tuple(runs), bold=bool(rows) and all(row.bold for row in rows))

    @property
    def text(self) -> str:
        return self.row.text

    def _needs_comma(self, before: str, after: str) -> bool:
        if before[-1].isdigit() and after[0].isdigit():
            return True
        is_open = before[-1] in ".,;:!?-–/" or is_left_open(before) or after[0] == "("
        is_wrapped = len(self.blocks) == 1 and (self.is_header or after[0].islower())
        return not (is_open or is_wrapped)


Grid = list[list[Cell]]


def grid_of(table: Element, read: Callable[[Element], list[Block]]) -> Grid:
    """Rows of equal length, without the rows and columns that hold nothing."""
    grid: Grid = []
    places = 0
    for group in _row_groups(table):
        rows: list[dict[int, Cell]] = [{} for _ in group]
        for top, row in enumerate(group):
            column = 0
            for element in row.iterchildren("td", "th"):
                if is_hidden(element) and "visibility" not in element.get("style", ""):
                    continue
                while column in rows[top]:
                    column += 1
                is_header = element.tag == "th" or next(row.iterancestors()).tag == "thead"
                is_void = is_hidden(element) or is_struck_out(row)
                cell = Cell(() if is_void else tuple(read(element)), is_header)
                width = min(_span(element, "colspan") or 1, _MAX_COLUMNS)
                for covered in rows[top : top + (_span(element, "rowspan") or len(rows))]:
                    covered.update(dict.fromkeys(range(column, column + width), cell))
                    places += width
                column += width
                if max(places, column * len(rows)) > MAX_TABLE_PLACES:
                    raise InputError(f"has a table of over {MAX_TABLE_PLACES:,} cells; split it")
        grid += [
            [row.get(column) or Cell() for column in range(max(row) + 1)]
            for row in rows
            if any(cell.blocks for cell in row.values())
        ]
    # Where every cell spans two rows, the second is no row of its own.
    grid = [row for row, _ in groupby(grid)]
    filled = sorted({column for row in grid for column, cell in enumerate(row) if cell.blocks})
    return [[row[column] if column < len(row) else Cell() for column in filled] for row in grid]


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def _row_groups(table: Element) -> Iterator[list[Element]]:
    """No cell spans from one group into the next."""
    parts = [*table.iterchildren("thead"), table, *table.iterchildren("tbody")]
    for part in (*parts, *table.iterchildren("tfoot")):
        if not is_hidden(part) and not is_struck_out(part):
            yield [row for row in part.iterchildren("tr") if not is_hidden(row)]
