"""Reads a spreadsheet's CSV as people save it: any separator, with titles above the header."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping

from omos.domain import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30

# The line on which a row begins, and its cells by column.
Row = tuple[int, dict[str, str]]


def read_rows(text: str, source: str, columns: Mapping[str, Collection[str]]) -> list[Row]:
    """The rows below the header that are not blank.

    `columns` gives each column's headings in lower case. The header is the row with the first
    of them and as many others as possible. Other columns are ignored.
    """
    names = {heading: name for name, headings in columns.items() for heading in headings}
    key = next(iter(columns))
    candidates = [
        (len(set(header) - {None}), -line, separator, header)
        for separator in _SEPARATORS
        for line, header in _first_rows(text, separator, names)
        if key in header
    ]
    if not candidates:
        raise InputError(f'{source} has no column "{key}"; name the columns in a header row.')
    _, negative_line, separator, header = max(candidates, key=lambda found: found[:2])
    if twice := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f'{source} has two columns for "{twice}"; rename or remove one.')
    return [
        (line, _named(cells, header, f"line {line} of {source}"))
        for line, cells in _rows(text, separator, source)
        if line > -negative_line and any(cells) and _header(cells, names) != header
    ]


def _first_rows(
    text: str, separator: str, names: Mapping[str, str]
) -> Iterator[tuple[int, list[str | None]]]:
    for line, content in enumerate(text.split("\n", _HEADER_WITHIN_ROWS)[:-1] or [text], 1):
        cells = [cell.strip(' "') for cell in content.split(separator)]
        yield line, _header(cells, names)


def _header(cells: list[str], names: Mapping[str, str]) -> list[str | None]:
    return [names.get(re.sub(r"[\W_]", "", cell.casefold())) for cell in cells]


def _rows(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    # With one more line, a quotation mark that is never closed can be told from the file's end.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                break
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(f"A quotation mark in line {line} of {source} is never closed; correct it.")


def _named(cells: list[str], header: list[str | None], place: str) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise InputError(
            f"There are more cells than columns in {place}; "
            "put quotation marks around a text that holds the separator."
        )
    return {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
