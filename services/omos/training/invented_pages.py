"""Model-written pages that tell cases apart, each with its labels below its text."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

from omos.domain import Page
from omos.files import read_text
from omos.guide.parser.content import read_content
from omos.language.languages import GERMAN
from omos.training.labels import LabelledPage, labelled_page, line_key

_LINE = re.compile(r"\d+ (?:(##|-|\+) )?(.*)")
_OPENINGS = {"##": "<h2>", "-": "<ul><li>", None: "<p>"}
_CLOSINGS = {"##": "</h2>", "-": "</li></ul>", None: "</p>"}


def read_invented_pages(files: Iterable[Path], region: str = "invented") -> list[LabelledPage]:
    """Below `# title` come numbered lines, and then rows as in the labels of a real guide.

    `##` begins a heading, `-` a list item, and `+` goes on in the same paragraph.
    """
    text = "".join(f"\n{read_text(file)}" for file in sorted(files))
    entries = (entry.splitlines() for entry in text.split("\n# ")[1:])
    return [_labelled(region, i, title, rows) for i, (title, *rows) in enumerate(entries)]


def _labelled(region: str, number: int, title: str, rows: list[str]) -> LabelledPage:
    lines = [found.groups() for row in rows if (found := _LINE.fullmatch(row))]
    blocks: list[tuple[str | None, str]] = []
    for mark, text in lines:
        if mark == "+" and blocks:
            mark, begun = blocks.pop()
            blocks.append((mark, f"{begun} {text}"))
        else:
            blocks.append((None if mark == "+" else mark, text))
    html = "".join(_OPENINGS[mark] + escape(text) + _CLOSINGS[mark] for mark, text in blocks)
    content = read_content(html.replace("</ul><ul>", ""), GERMAN)
    page = Page(
        path=f"/{region}/de/{number}/",
        region=region,
        language=GERMAN,
        title=title,
        url="",
        lines=content.lines,
        keywords=content.keywords,
    )
    return labelled_page(page, [line_key(text) for _, text in lines], rows)
