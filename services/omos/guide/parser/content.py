"""Turns a page's HTML into the lines that may be quoted and the keywords that may not."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from omos.domain import Line
from omos.guide.parser.bullets import with_plain_bullets
from omos.guide.parser.cms_notices import without_notices
from omos.guide.parser.html_tree import parse_html
from omos.guide.parser.keywords import separate_keywords
from omos.guide.parser.lines import lines_of
from omos.guide.parser.markup import read_blocks
from omos.guide.parser.styles import Element
from omos.guide.parser.unmarked import with_inferred_structure


@dataclass(frozen=True, slots=True)
class Content:
    lines: tuple[Line, ...]
    keywords: str

    def version(self, titles: Iterable[str]) -> str:
        """A hash of all that is searched or quoted, however the file was saved."""
        lines = map(repr, self.lines)
        text = "\n".join((*titles, self.keywords, *lines))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def without_first(self, count: int) -> "Content":
        def moved(positions: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(position - count for position in positions if position >= count)

        lines = (
            replace(line, footnotes=moved(line.footnotes), parents=moved(line.parents))
            for line in self.lines[count:]
        )
        return Content(tuple(lines), self.keywords)


def read_content(html: str, language: str, url: str = "") -> Content:
    """The visible text in page order. Relative links are resolved against `url`."""
    return content_of(parse_html(html), language, url)


def content_of(root: Element, language: str, url: str) -> Content:
    blocks, keywords = separate_keywords(without_notices(read_blocks(root), language), language)
    blocks = with_inferred_structure(with_plain_bullets(blocks, language), language)
    return Content(tuple(lines_of(blocks, language, url)), keywords)
