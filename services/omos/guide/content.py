"""Turns a page's HTML into the lines that may be quoted and the keywords that may not."""

from dataclasses import dataclass

from omos.domain import Line, LineKind
from omos.guide.markup import Role, parse_html, read_blocks
from omos.guide.sentences import split_sentences

_KINDS = {
    Role.HEADING: LineKind.HEADING,
    Role.ITEM: LineKind.LIST_ITEM,
    Role.CONTACT: LineKind.CONTACT,
    Role.PARAGRAPH: LineKind.SENTENCE,
}


@dataclass(frozen=True, slots=True)
class Content:
    lines: tuple[Line, ...]
    keywords: str


def read_content(html: str, language: str) -> Content:
    blocks = [block for block in read_blocks(parse_html(html)) if not block.hidden]
    keywords = [b for b in blocks if b.text.startswith(("Schlagw", "Key words", "Keywords"))]
    lines = tuple(
        Line(sentence, _KINDS[block.role], number)
        for number, block in enumerate(blocks)
        if block not in keywords
        for row in block.rows
        for sentence in split_sentences(row.text, language)
    )
    return Content(lines, " ".join(block.text for block in keywords))
