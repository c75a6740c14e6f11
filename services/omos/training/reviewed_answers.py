"""Invented reviewed answers with rewordings and near misses. No network learns from them.

In `reviewed-answers.txt`, a rewording begins with `+` and a near miss with `-`.
"""

from pathlib import Path

from omos.domain import Line, Page
from omos.files import read_text
from omos.language.languages import GERMAN
from omos.training.labels import Ask, LabelledPage
from omos.training.wordings import LabelledMessage


def read_reviewed_answers(file: Path) -> list[LabelledPage]:
    """Below `# question` come `> answer`, `+ language|rewording` and `- language|near miss`."""
    entries = (entry.splitlines() for entry in f"\n{read_text(file)}".split("\n# ")[1:])
    return [_labelled(number, question, rows) for number, (question, *rows) in enumerate(entries)]


def _labelled(number: int, question: str, rows: list[str]) -> LabelledPage:
    lines = tuple(Line(row[2:]) for row in rows if row.startswith("> "))
    page = Page(
        path=f"/reviewed-answers/{number}/",
        region="",
        language=GERMAN,
        title=question,
        url="",
        lines=lines,
        keywords=question,
        is_reviewed=True,
    )
    asks = [
        Ask(
            LabelledMessage(text=text, language=language, label=None, is_for_one_page=True),
            frozenset(range(len(lines)) if row.startswith("+") else ()),
        )
        for row in rows
        if row.startswith(("+ ", "- "))
        for language, text in [row[2:].split("|")]
    ]
    return LabelledPage(page, asks=asks)
