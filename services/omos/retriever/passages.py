"""The pieces of a page that are searched."""

import re

from omos.domain import LineKind, Page

# The embedding model was trained on sentences, and blurs anything much longer.
_PASSAGE_WORDS = 35


def passages(page: Page) -> list[str]:
    """Runs of whole lines that start anew at headings, each led by the title."""
    runs: list[list[str]] = [[]]
    for line in page.lines:
        if line.kind is LineKind.CONTACT:
            continue
        room = _PASSAGE_WORDS // 3 + 1 if line.kind is LineKind.HEADING else _PASSAGE_WORDS
        if len(runs[-1]) >= room:
            runs.append([])
        runs[-1].extend(line.text.split())
    return [f"{page.title}. {' '.join(run)}" for run in runs]


def label(page: Page) -> str:
    """What the editors say the page is about."""
    return f"{page.title} {page.keywords}"


def full_text(page: Page) -> str:
    return " ".join((page.title, label(page), *(line.text for line in page.lines)))


def vocabulary(page: Page) -> list[str]:
    prose = (line.text for line in page.lines if line.kind is not LineKind.CONTACT)
    return words(" ".join((label(page), *prose)))


def words(text: str) -> list[str]:
    """The distinct words in order; a text without any stands for itself."""
    return list(dict.fromkeys(re.findall(r"[^\W\d_]{3,}", text))) or [text]
