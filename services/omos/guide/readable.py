"""The sections of a page as the models take them: short, and with what they stand under."""

import re
from collections.abc import Mapping
from dataclasses import replace

from omos.domain import Line, LineKind, Page
from omos.guide.audiences import audience_of, statuses_named
from omos.guide.sections import Section, sections_of
from omos.language.languages import GERMAN

# About what the encoder takes in, and what one answer can use.
_USUAL_CHARACTERS = 700
# Beyond this even a list or a paragraph is cut.
_MOST_CHARACTERS = 1_400
# Of a longer line only this much is read, and none is quoted.
MOST_LINE_CHARACTERS = 2_000
_ONLY_POINTS = re.compile(
    r"(?:Hier|Auf (?:dieser|den \w+) Seiten?|In diese[mr] \w+|Im Folgenden) "
    r"(?:findest|finden|erfährst|erfahren) \D*$"
    r"|(?:Here|On this page|In this \w+),? you (?:will |can )?(?:find|learn) \D*$"
)


def searched_pages(pages: Mapping[str, Page]) -> list[Page]:
    """One version of each page with text: the German one where there is one."""
    searched = []
    covered: set[str] = set()
    for page in sorted(pages.values(), key=lambda p: (p.language != GERMAN, p.path)):
        if page.lines and page.path not in covered:
            searched.append(page)
            covered.update(page.translations.values())
    return searched


def readable_sections(page: Page) -> list[Section]:
    """Long sections come in parts. A page that is only quoted whole stays whole."""
    if page.is_reviewed:
        return [Section(id="answer", headings=(), lines=range(len(page.lines)))]
    return [
        replace(section, id=f"{section.id}.{number}" if number else section.id, lines=lines)
        for section in sections_of(page)
        for number, lines in enumerate(_parts(page, section.lines))
    ]


def document(page: Page, section: Section) -> tuple[str, ...]:
    """For a reader: what the section stands under, and then its lines."""
    lines = [page.lines[index].text[:MOST_LINE_CHARACTERS] for index in section.lines]
    audience = audience_of(page, section)
    # Editors pick a heading's rank by its looks, so "positive" may stand under "negative".
    contrary = {
        h for h in section.headings if (named := statuses_named(h)) and not named & audience
    }
    above = (heading for heading in section.headings if heading not in (*lines, *contrary))
    title = ": ".join(dict.fromkeys((*page.parent_titles[-1:], _subject(page), *above)))
    return (title[:MOST_LINE_CHARACTERS], *lines)


def prose(page: Page, section: Section) -> str:
    """For the search, to which addresses and phone numbers say nothing."""
    lines = [page.lines[index] for index in section.lines]
    said = [line.text for line in lines if line.kind is not LineKind.CONTACT]
    names = [line.text for line in lines[:3] if line.kind is LineKind.CONTACT]
    return " ".join((f"{document(page, section)[0]}.", *said, *names))[: 2 * MOST_LINE_CHARACTERS]


def states_something(line: Line) -> bool:
    if line.kind is LineKind.HEADING or (_ONLY_POINTS.match(line.text) and not line.links):
        return False
    return line.kind is LineKind.LIST_ITEM or not line.text.endswith(("?", "؟", ":"))


def _subject(page: Page) -> str:
    # A reviewed answer's title also names its source and its last day.
    return page.keywords if page.is_reviewed else page.title


def _parts(page: Page, lines: range) -> list[range]:
    sizes = [len(page.lines[index].text) for index in lines]
    target = sum(sizes) / max(1, round(sum(sizes) / _USUAL_CHARACTERS))
    starts, filled = [lines.start], 0
    for index, size in zip(lines, sizes, strict=True):
        is_full = filled + size / 2 >= target and _begins_anew(page, index)
        if filled and (is_full or filled + size > _MOST_CHARACTERS):
            starts.append(index)
            filled = 0
        filled += size
    return [range(*bounds) for bounds in zip(starts, [*starts[1:], lines.stop], strict=True)]


def _begins_anew(page: Page, index: int) -> bool:
    before, line = page.lines[index - 1], page.lines[index]
    if before.kind is LineKind.HEADING or before.text.endswith((":", "?")):
        return False
    return line.block != before.block and line.kind in (LineKind.SENTENCE, LineKind.HEADING)
