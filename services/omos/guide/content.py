"""Turns a page's HTML into the lines that may be quoted and the keywords that may not."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from omos.domain import Line, LineKind
from omos.guide.blocks import Block, Role, Row, joined
from omos.guide.bullets import bullet_length
from omos.guide.contacts import is_contact_detail, is_opening_time, is_prose
from omos.guide.keywords import separate_keywords
from omos.guide.links import links_of
from omos.guide.markup import Element, parse_html, read_blocks
from omos.guide.notices import without_notices
from omos.guide.sentences import ends_sentence, is_left_open, opens_sentence, split_sentences
from omos.guide.unmarked import with_inferred_structure

_NO_CONTINUATION = re.compile(r"www\.|https?:|\S+@|(?:oder|und|or|and):?$")
_MAX_HEADING_CHARACTERS = 120
_MAX_NAME_CHARACTERS = 80
_STATEMENT_WORDS = 3


@dataclass(frozen=True, slots=True)
class Content:
    lines: tuple[Line, ...]
    keywords: str

    def version(self, titles: Iterable[str]) -> str:
        """A hash of all that is searched or quoted, however the file was saved."""
        lines = map(repr, self.lines)
        text = "\n".join((*titles, self.keywords, *lines))
        return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_content(html: str, language: str, url: str = "") -> Content:
    """Every line stands word for word in the visible text, in page order."""
    return content_of(parse_html(html), language, url)


def content_of(root: Element, language: str, url: str) -> Content:
    blocks, keywords = separate_keywords(without_notices(read_blocks(root), language), language)
    blocks = with_inferred_structure(blocks, language)
    return Content(tuple(_lines(blocks, language, url)), keywords)


def _lines(blocks: Sequence[Block], language: str, url: str) -> Iterator[Line]:
    number = -1
    open_group: object = None
    for block in blocks:
        rows = _mend_broken_sentences(block)
        is_card = block.role is Role.CONTACT or any(map(is_contact_detail, rows))
        for row in rows:
            bullet = bullet_length(row.text) if block.role is Role.PARAGRAPH else 0
            if not any(map(str.isalnum, row.text[bullet:])):
                continue
            kind = LineKind.LIST_ITEM if bullet else _kind(row, block.role, is_card=is_card)
            # The paragraphs of one list item or contact card stay together.
            group: object = block if block.container is None else block.container
            if bullet or kind is LineKind.HEADING:
                group = row
            if group is not open_group:
                number, open_group = number + 1, group
            if kind is LineKind.HEADING:
                yield Line(row.text, kind, number, links_of(row, url), block.level)
                continue
            for sentence in _sentences(row.part(bullet), language):
                yield Line(sentence.text, kind, number, links_of(sentence, url))


def _sentences(row: Row, language: str) -> list[Row]:
    spans, end = [], 0
    for sentence in split_sentences(row.text, language):
        start = row.text.index(sentence, end)
        end = start + len(sentence)
        spans.append((start, end))
    return row.parts(spans)


def _mend_broken_sentences(block: Block) -> list[Row]:
    """Editors also press shift-enter in mid-sentence, and half a sentence must not be quoted."""
    groups: list[list[Row]] = []
    for row in block.rows:
        if groups and _continues(groups[-1][-1], row):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [joined(rows) for rows in groups]


def _continues(previous: Row, row: Row) -> bool:
    if row.icon:
        # An icon in mid-sentence: "call us on the (icon) 110. We are there for you."
        return (
            is_prose(row.text)
            and row.text[0].isdigit()
            and not ends_sentence(previous.text)
            and not is_contact_detail(previous)
        )
    if previous.bold != row.bold or bullet_length(row.text):
        return False
    if ends_sentence(previous.text) or previous.text.endswith(":"):
        return False
    if is_contact_detail(previous) or is_contact_detail(row):
        return False
    if opens_sentence(row.text) or _NO_CONTINUATION.match(row.text):
        return False
    last_word = previous.text.rpartition(" ")[2]
    # A German line can break before a noun, which begins with a capital.
    left_open = is_left_open(previous.text) or (last_word.islower() and ends_sentence(row.text))
    return row.text[0].islower() or (bool(left_open) and not previous.bold)


def _kind(row: Row, role: Role, *, is_card: bool) -> LineKind:
    if is_contact_detail(row) or (is_opening_time(row.text) and role is not Role.HEADING):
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
