"""Cuts a page into paragraphs, each with a locator that lets it stand alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from omos.domain import LineKind, Page

# Less does not carry four questions.
_LEAST_CHARACTERS = 150
_AMPLE_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Paragraph:
    locator: str
    # Numbered as in a snapshot, where the title is line 0.
    lines: tuple[int, ...]


def paragraphs_of(page: Page) -> list[Paragraph]:
    """Short neighbours under one heading are joined, and a list stays with what introduces it."""
    return [
        Paragraph(" › ".join(filter(None, (*page.parent_titles, page.title, heading))), lines)
        for heading, lines in _stretches(page)
        if _prose_characters(page, lines) >= _LEAST_CHARACTERS
    ]


def _stretches(page: Page) -> Iterator[tuple[str, tuple[int, ...]]]:
    heading = ""
    lines: tuple[int, ...] = ()
    for _, group in groupby(enumerate(page.lines, 1), lambda numbered: numbered[1].block):
        block = dict(group)
        first = next(iter(block.values()))
        is_ample = _prose_characters(page, lines) >= _AMPLE_CHARACTERS
        if first.kind is LineKind.HEADING or (first.kind is LineKind.SENTENCE and is_ample):
            yield heading, lines
            lines = ()
        if first.kind is LineKind.HEADING:
            heading = first.text
        else:
            lines += tuple(block)
    yield heading, lines


def _prose_characters(page: Page, numbers: tuple[int, ...]) -> int:
    lines = (page.lines[number - 1] for number in numbers)
    return sum(len(line.text) for line in lines if line.kind is not LineKind.CONTACT)
