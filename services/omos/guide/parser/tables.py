"""Writes each row of a table as one line, in which every value stands with its headers.

By where the headers are:

    headers above                  Personen: 1; Miete: 450
    above and at the side          Kinder – Tag: 2 €; Jahr: 40 €
    at the side                    Montag: 8-12 | 14-16
    none                           1 | 450

Without `th` or `thead`, the first row is headers if it is bold, has an empty corner or plainly
names the values below it. In doubt it is values. A table that only lays out the page is read cell
by cell.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from omos.domain import InputError
from omos.guide.parser.blocks import Block, BlockRole, Row, TextRun, joined
from omos.guide.parser.contacts import is_day
from omos.guide.parser.grid import Cell, Grid
from omos.guide.parser.html_tree import MAX_PAGE_CHARACTERS
from omos.guide.parser.styles import Element
from omos.guide.parser.superscripts import labels_of
from omos.language.sentences import ends_sentence

_MAX_HEADER_CHARACTERS = 80
_MAX_VALUE_CHARACTERS = 300
_MOST_VALUE_ROWS = 3
_DIGIT = re.compile(r"\d")
_COUNT = re.compile(r"\d{1,2}\b")
_YEAR = re.compile(r"(?:ab |seit |bis )?(?:19|20)\d\d")
# What the columns of a table without `th` are commonly called.
_COLUMN_NAME = re.compile(
    r"\b(?:\w*(?:preise?|kosten|gebühr(?:en)?|betrag|beitrag|miete|satz|grenze|zeit(?:en)?|dauer"
    r"|nummer|adresse|fläche|frist)|euro|höhe|anzahl|telefon|ort|datum|termin|zuständig(?:keit)?"
    r"|was|wo|wann|wer|prices?|costs?|fees?|amount|rent|times?|hours|phone|address|place|date)\b",
    re.IGNORECASE,
)
_DIMENSION = re.compile(
    r"person|haushalt|anzahl|alter|stufe|kinder(?:zahl)?$|zone|people|household|age$|level",
    re.IGNORECASE,
)
_VALUE_WORD = re.compile(
    r"\b(?:kostenlos|kostenfrei|gratis|frei|keine?|ja|nein|geschlossen|nach|auf|entfällt|frau|herr"
    r"|free|none|no|yes|closed|by|on|mrs?|ms)\b",
    re.IGNORECASE,
)
_FIELD_NAME = re.compile(
    r"(?:tel|fax|mobil|e-?mail|adresse|anschrift|address|phone|kosten|preis|dauer|ort|wann|wo)\b"
    r"|telefon|öffnungszeit|.*:$",
    re.IGNORECASE,
)
_PARTS = {"table": "caption colgroup col thead tbody tfoot tr", "tr": "td th"}


def may_hold_data(table: Element) -> bool:
    """Not if it says otherwise, holds tables under no headers, or has text outside its cells."""
    is_frame = table.find(".//table") is not None and not table.xpath("(.|*)/tr/th[2]")
    if is_frame or table.get("role") in {"presentation", "none"}:
        return False
    return all(
        not (part.text or "").strip()
        and all(
            child.tag in _PARTS.get(part.tag, "tr").split() and not (child.tail or "").strip()
            for child in part
        )
        for part in table.iter("table", "thead", "tbody", "tfoot", "tr")
    )


def table_blocks(grid: Grid) -> list[Block]:
    """The cells of a table that only lays out its page are read one after the other."""
    cells = _distinct(cell for row in grid for cell in row)
    if not grid or len(grid[0]) == 1 or _is_layout(grid, cells):
        return [block for cell in cells for block in cell.blocks]
    if _runs_across(grid):
        turned = [list(column) for column in zip(*grid, strict=True)]
        return _bounded(_line(row, [turned[0]]) for row in turned[1:])
    return _bounded(_row_blocks(grid))


def _bounded(blocks: Iterable[Block]) -> list[Block]:
    """Headers and spanning cells repeat, so a small table can give very much text."""
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        if (size := size + len(block.text)) > MAX_PAGE_CHARACTERS:
            raise InputError(f"has a table of over {MAX_PAGE_CHARACTERS:,} characters; split it")
    return kept


def _distinct(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(cells) if cell.blocks]


def _is_layout(grid: Grid, cells: Sequence[Cell]) -> bool:
    if any(cell.is_header for cell in cells):
        return False
    is_prose = all(row[0].text.endswith((".", "!")) and row[0].text.count(" ") > 1 for row in grid)
    return is_prose or any(
        len(cell.text) > _MAX_VALUE_CHARACTERS
        or sum(len(block.rows) for block in cell.blocks) > _MOST_VALUE_ROWS
        or (len(cell.blocks) > 1 and cell.blocks[0].role is BlockRole.HEADING)
        for cell in cells
    )


def _runs_across(grid: Grid) -> bool:
    """Whether each column is a case, as in "Persons 1 2 3" above "Rent 450 560 670"."""
    corner, *tops = grid[0]
    counts = [int(count[0]) for top in tops if (count := _COUNT.match(top.text))]
    if len(grid) < 2 or len(tops) < 2 or len(counts) < len(tops) - 1 or is_day(corner.text):
        return False
    are_named = all(row[0].text[:1].isalpha() and row[0] is not row[1] for row in grid)
    is_series = len(counts) > 2 and counts == list(range(1, len(counts) + 1))
    is_dimension = (
        len(counts) > 1 and counts == sorted(set(counts)) and _DIMENSION.match(corner.text)
    )
    is_plain = all(
        top.text[: len(str(n)) + 1].strip() == str(n) for top, n in zip(tops, counts, strict=False)
    )
    return (
        are_named
        and is_plain
        and bool(is_series or is_dimension)
        and not any(re.search("€|Euro", top.text) for top in tops)
    )


def _row_blocks(grid: Grid) -> Iterator[Block]:
    headers: Grid = []
    group: Cell | None = None
    follows_header = False
    for index, row in enumerate(grid):
        below = [later for later in grid[index + 1 : index + 12] if not _is_banner(later)]
        is_header = (
            bool(below) and not _is_banner(row) and _is_header(row, below, headers, follows_header)
        )
        if is_header:
            headers = [*headers, row] if follows_header else [row]
        elif not _is_banner(row):
            yield _line(row, headers, group)
        elif index == 0 or grid[index - 1][0] is not row[0]:
            heads_rows = index + 1 < len(grid) and not _is_banner(grid[index + 1])
            group = row[0] if heads_rows and _is_label(row[0]) else None
            if group is None:
                yield from row[0].blocks
        follows_header = is_header


def _is_banner(row: Sequence[Cell]) -> bool:
    """One cell across the table: a note, or the name of the rows below it."""
    return row[0] is row[-1] or (row[0].row.bold and _distinct(row) == [row[0]])


def _is_label(cell: Cell) -> bool:
    is_note = cell.text.startswith(("*", "¹", "²", "³", "[")) or labels_of(cell.row.runs[0])
    return len(cell.text) <= _MAX_HEADER_CHARACTERS and not is_note and not ends_sentence(cell.text)


def _is_header(row: Sequence[Cell], below: Grid, headers: Grid, follows_header: bool) -> bool:
    """A value taken for a header would mislead, so in doubt a row is values."""
    cells = _distinct(row)
    if all(cell.is_header for cell in cells):
        # A row's own header with nothing beside it is none for the columns.
        return cells != [row[0]]
    if headers and not (
        follows_header and len(_distinct(headers[-1][1:])) < len(_distinct(row[1:]))
    ):
        return False
    tops = [cell for cell in cells if cell is not row[0]]
    if not tops or any(len(cell.text) > _MAX_HEADER_CHARACTERS for cell in cells):
        return False
    if all(top.row.bold or top.is_header for top in tops) and not below[0][-1].row.bold:
        return len(row) > 2 or not _DIGIT.match(tops[0].text)
    if not row[0].text and all(later[0].text for later in below):
        return True
    if is_day(row[0].text) or all(_FIELD_NAME.match(later[0].text) for later in below):
        return False
    if len(tops) > 1 and all(_YEAR.fullmatch(top.text) or is_day(top.text) for top in tops):
        return not any(_YEAR.fullmatch(later[-1].text) or is_day(later[-1].text) for later in below)
    if any(_DIGIT.search(top.text) or _VALUE_WORD.search(top.text) for top in tops):
        return False
    numeric = [all(_DIGIT.search(later[i].text) for later in below) for i in range(len(row))]
    return (
        any(_COLUMN_NAME.search(top.text) and not ends_sentence(top.text) for top in tops)
        or (all(numeric) and not _DIGIT.search(row[0].text))
        or (any(numeric[1:]) and len(below) > 1 and all(top.text[0].isupper() for top in tops))
    )


def _line(row: Sequence[Cell], headers: Grid, group: Cell | None = None) -> Block:
    cells = _distinct(row)
    values: list[Row] = []
    names = [] if group is None else [group.row]
    for cell in cells:
        columns = [column for column, other in enumerate(row) if other is cell]
        tiers = (_distinct(header[column] for column in columns) for header in headers)
        above = dict.fromkeys(joined([each.row for each in tier], " / ") for tier in tiers if tier)
        is_name = not values and cell is not cells[-1]
        if above:
            values.append(_labelled(joined(list(above), ", "), cell.row))
        elif (is_name and (headers or cell.is_header)) or (
            is_name
            and cell is row[0]
            and (len(cells) == 2 or is_day(cell.text))
            and cell.text[0].isalpha()
        ):
            names.append(cell.row)
        else:
            values.append(cell.row)
    line = joined(values, "; " if headers else " | ")
    if names:
        name = joined(names, ", ")
        line = joined([name, line], " – ") if headers else _labelled(name, line)
    return Block(BlockRole.TABLE_ROW, (replace(line, bold=False),))


def _labelled(label: Row, value: Row) -> Row:
    colon = TextRun(" " if label.text.endswith((":", "?")) else ": ")
    return Row((*label.runs, colon, *value.runs))
