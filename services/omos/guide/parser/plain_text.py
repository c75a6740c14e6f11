"""Plain text as HTML. It is not Markdown: `<`, `*` and `_` in it mean themselves."""

import html
import re
from itertools import groupby

from omos.guide.parser.line_ends import is_long, wraps_of
from omos.language.sentences import ends_sentence

_LIST_MARK = re.compile(r"[-*•–]\s+|\d{1,2}[.)]\s+(?=\D)")
_COLUMN_GAP = re.compile(r" *[\t|] *| {3,}|(?<=\d) {2}(?=\d)")
_BULLET_COLUMN = re.compile(r"(?:\W|[oØü]|\w{1,2}[.)])\s")
_MAX_HEADING_CHARACTERS = 70


def text_html(text: str) -> str:
    paragraphs = [lines.strip("\n").split("\n") for lines in re.split(r"\n\s*\n", text.strip())]
    # Where every line stands alone, that sets no heading apart.
    is_spaced = len(paragraphs) > 5 and all(len(paragraph) == 1 for paragraph in paragraphs)
    parts = []
    for number, paragraph in enumerate(paragraphs):
        lines = [line.rstrip() for line in paragraph if line.strip("=-_|+: \t")]
        if not lines:
            continue
        stands_alone = (
            len(lines) == 1 and number < len(paragraphs) - 1 and not (is_spaced and number)
        )
        underlined = len(paragraph) > 1 and not paragraph[1].strip("=-_ \t")
        opens_file = number == 0 and len(lines) > 1 and not is_long(lines[0])
        if (stands_alone or underlined or opens_file) and _could_be_heading(lines[0].strip()):
            parts.append(f"<h2>{html.escape(lines.pop(0))}</h2>")
        for has_columns, group in groupby(lines, lambda line: len(_cells(line)) > 1):
            run = list(group)
            parts.append(_table_html(run) if has_columns and len(run) > 1 else _paragraph_html(run))
    return "".join(parts)


def _could_be_heading(line: str) -> bool:
    is_statement = (ends_sentence(line) and not line.endswith("?")) or re.search(
        r":|,$|\d{3}|\D[.!] |[\t|]| {3}", line
    )
    return len(line) <= _MAX_HEADING_CHARACTERS and not is_statement and not _LIST_MARK.match(line)


def _cells(line: str) -> list[str]:
    if not line.startswith("|") and _BULLET_COLUMN.match(line.lstrip()):
        return [line]
    return _COLUMN_GAP.split(line.strip().strip("|"))


def _table_html(lines: list[str]) -> str:
    rows = [_cells(line) for line in lines]
    if len({len(row) for row in rows}) > 1:
        # Which column a value belongs to is not certain, so none is named.
        return "".join(f"<li>{html.escape(' | '.join(filter(None, row)))}</li>" for row in rows)
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def _paragraph_html(lines: list[str]) -> str:
    parts, closing, wrapped = ["<p>"], "</p>", False
    for line, wraps in zip(lines, wraps_of(lines), strict=True):
        text = line.lstrip()
        mark = _LIST_MARK.match(text)
        # Numbers and stars stay: they may be ordinals ("1. Januar") or footnotes.
        if mark and not (text[0].isdigit() and wrapped):
            tag = "p" if text[0] == "*" else "li"
            parts.append(f"{closing}<{tag}>")
            closing, text = (
                f"</{tag}>",
                text if text[0] == "*" or text[0].isdigit() else text[mark.end() :],
            )
        elif closing == "</li>" and not wrapped and line == text:
            parts.append("</li><p>")
            closing = "</p>"
        wrapped = wraps
        parts.append(
            html.escape(re.sub(r"(?<=\d)(?:\t|  )\s*(?=\d)", " | ", text))
            + (" " if wrapped else "<br>")
        )
    return "".join(parts) + closing
