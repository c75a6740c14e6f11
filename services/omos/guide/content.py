"""Turns a page's HTML into the lines that may be quoted and the keywords that may not."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from omos.domain import Line, LineKind
from omos.guide.contacts import is_contact_detail
from omos.guide.keywords import separate_keywords
from omos.guide.markup import Block, Element, Role, Row, parse_html, read_blocks
from omos.guide.notices import without_notices
from omos.guide.sentences import ends_sentence, opens_sentence, split_sentences

_TYPED_BULLET = re.compile(r"[•·▪●◦‣►✓✔] ?|[-–*] ")
_NO_CONTINUATION = re.compile(r"www\.|https?:|\S+@|(?:oder|und|or|and):?$")
_OPEN_END = re.compile(r",$|^(?:d[ei][emnrs]|das|eine?[mnrs]?|und|oder|für|mit|zu[mr]|the|and|of)$")
_MAX_HEADING_CHARACTERS = 120
_MAX_NAME_CHARACTERS = 80
_STATEMENT_WORDS = 3


@dataclass(frozen=True, slots=True)
class Content:
    lines: tuple[Line, ...]
    keywords: str

    def version(self, titles: Iterable[str]) -> str:
        """A hash of all that is searched or quoted, however the file was saved."""
        lines = (f"{line.block} {line.kind} {line.text}" for line in self.lines)
        text = "\n".join((*titles, self.keywords, *lines))
        return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_content(html: str, language: str) -> Content:
    """Every line stands word for word in the visible text, in page order."""
    return content_of(parse_html(html), language)


def content_of(root: Element, language: str) -> Content:
    blocks, keywords = separate_keywords(without_notices(read_blocks(root), language), language)
    return Content(tuple(_lines(blocks, language)), keywords)


def _lines(blocks: Sequence[Block], language: str) -> Iterator[Line]:
    number = -1
    open_group: object = None
    for block in blocks:
        rows = _mend_broken_sentences(block)
        is_card = block.role is Role.CONTACT or any(map(is_contact_detail, rows))
        for row in rows:
            bullet = _TYPED_BULLET.match(row.text) if block.role is Role.PARAGRAPH else None
            text = row.text[bullet.end() :] if bullet else row.text
            if not any(map(str.isalnum, text)):
                continue
            kind = LineKind.LIST_ITEM if bullet else _kind(row, block.role, is_card=is_card)
            # The paragraphs of one list item or contact card stay together.
            group: object = block if block.container is None else block.container
            if bullet or kind is LineKind.HEADING:
                group = row
            if group is not open_group:
                number, open_group = number + 1, group
            sentences = [text] if kind is LineKind.HEADING else split_sentences(text, language)
            yield from (Line(sentence, kind, number) for sentence in sentences)


def _mend_broken_sentences(block: Block) -> list[Row]:
    """Editors also press shift-enter in mid-sentence, and half a sentence must not be quoted."""
    groups: list[list[Row]] = []
    for row in block.rows:
        if groups and _continues(groups[-1][-1], row):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [replace(rows[0], text=" ".join(row.text for row in rows)) for rows in groups]


def _continues(previous: Row, row: Row) -> bool:
    if row.icon or previous.bold != row.bold or _TYPED_BULLET.match(row.text):
        return False
    if ends_sentence(previous.text) or previous.text.endswith(":"):
        return False
    if is_contact_detail(previous) or is_contact_detail(row):
        return False
    if opens_sentence(row.text) or _NO_CONTINUATION.match(row.text):
        return False
    last_word = previous.text.rpartition(" ")[2]
    # A German line can break before a noun, which begins with a capital.
    left_open = _OPEN_END.search(last_word) or (last_word.islower() and ends_sentence(row.text))
    return row.text[0].islower() or (bool(left_open) and not previous.bold)


def _kind(row: Row, role: Role, *, is_card: bool) -> LineKind:
    if is_contact_detail(row):
        return LineKind.CONTACT
    if _is_heading(row, role):
        return LineKind.HEADING
    if role is Role.ITEM:
        return LineKind.LIST_ITEM
    # The name of the office or person above its details.
    is_name = len(row.text) <= _MAX_NAME_CHARACTERS and row.text[-1] not in "!?:"
    if is_card and is_name and not _is_statement(row.text):
        return LineKind.CONTACT
    return LineKind.SENTENCE


def _is_heading(row: Row, role: Role) -> bool:
    """Warnings are set in bold or as headings too, and they must stay quotable."""
    if _is_statement(row.text):
        return False
    is_short = len(row.text) <= _MAX_HEADING_CHARACTERS
    return role is Role.HEADING or (row.bold and is_short and role is not Role.ITEM)


def _is_statement(text: str) -> bool:
    return (
        ends_sentence(text)
        and not text.endswith(("?", "؟", "？", "e. V.", "e.V.", "..."))
        and len(text.split()) >= _STATEMENT_WORDS
    )
