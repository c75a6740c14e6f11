"""CSV files that a spreadsheet opens as they are meant, and never runs."""

import csv
import io
from collections.abc import Iterable, Sequence

from fastapi import Response

from omos.language.languages import GERMAN

Row = Sequence[str | int]

# Spreadsheets in East Asian settings take the wide forms for the same signs.
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_download(name: str, rows: Iterable[Row], language: str) -> Response:
    text = io.StringIO()
    # A German Excel splits at semicolons. With every text quoted, no other sign can begin a cell.
    writer = csv.writer(
        text, delimiter=";" if language == GERMAN else ",", quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return Response(
        # Without the byte-order mark, Excel reads the file as Windows-1252.
        text.getvalue().encode("utf-8-sig"),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )


def _inert(cell: str | int) -> str | int:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{cell}" if is_formula else cell
