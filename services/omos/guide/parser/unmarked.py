"""Finds the headings, lists and contact cards of a page that has only lines of text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from omos.guide.parser.blocks import INFERRED_LEVEL, Block, BlockRole, Row
from omos.guide.parser.broken_rows import continues_clause, continues_surely, mended
from omos.guide.parser.bullets import bullet_length
from omos.guide.parser.contacts import is_contact_detail, is_opening_time, is_prose
from omos.guide.parser.keywords import lists_languages_or_days
from omos.language.sentences import ends_sentence, is_left_open, opens_sentence, split_sentences

_MAX_HEADING_CHARACTERS = 80
_MAX_HEADING_WORDS = 10
_MAX_NAME_CHARACTERS = 80
_MOST_NAME_ROWS = 4
_MIN_LINES = 4
_FROM_PARAGRAPH = {BlockRole.HEADING: BlockRole.HEADING, BlockRole.ITEM: BlockRole.ITEM}
_DETAIL = re.compile(
    r"[\w.-]+\.(?:de|org|com|net|eu|info)(?:/\S*)?|24 ?h"
    r"|[^\d,:]{1,40}(?:[Ss]tr\.|[Rr]ing \d+\w?)|.{0,40}\d\d:\d\d ?[-–] ?\d\d:\d\d(?: Uhr)?"
)
_LINK_TEXT = re.compile(
    r"(?i:mehr (?:erfahren|dazu|lesen|info)|weiterlesen|(?:read|learn|find out) more)"
)
_MIN_ITEMS = 2
_MIN_SENTENCE_WORDS = 4
# A fact with its label, a list of words, the text of a link, or the first half of a sentence.
_NO_HEADING = re.compile(
    r": |[,;:(→-]$|,.*,|\d{3}(?<!19\d)(?<!20\d)|[€@]|\w\.[a-z]{2,}|[a-zäöü]{4}[.!?] "
    r"|^(?:Weitere Info\w*|Hier|Siehe|In de[mr]|Auf de[mr]|Unter|Oder|Und|Website|Es"
    r"|Here|See|Click|Or|And)\b"
)
_QUESTION_WORD = re.compile(
    r"(?:(?:Ab|An|Auf|Aus|Bis|Für|In|Mit|Um|Von|Zu) w|W)"
    r"(?:as|e[rnm]|ie|ieso|o(?:her|hin|für|mit|zu|rauf|von)?|ann|arum|elche\w?|eshalb|hat|ho|hen|here|hich|hy)\b|How\b"
    r"|(?:Kann|Darf|Muss|Brauche|Bekomme|Habe|Can|May|Must|Do) (?:ich|man|I)\b"
)
_PERSON = re.compile(r"\b(?:Sie|[Dd]u|[Ww]ir|[Yy]ou|[Ww]e)\b")


def with_inferred_structure(blocks: Sequence[Block], language: str) -> list[Block]:
    """Where the editors marked any heading below the top, their markup is all there is."""
    if any(
        block.role is BlockRole.HEADING or any(row.bold or row.icon for row in block.rows)
        for block in blocks[1:]
    ):
        return list(blocks)
    is_by_line = _is_by_line(blocks, language)
    result: list[Block] = []
    for is_text, group in groupby(blocks, _is_plain_text):
        run = list(group)
        if not is_text:
            result += run
        elif is_by_line:
            result += _from_lines([row for block in run for row in block.rows], language)
        else:
            result += _from_paragraphs(run)
    return result


def _is_plain_text(block: Block) -> bool:
    return block.role is BlockRole.PARAGRAPH and not any(row.bold or row.icon for row in block.rows)


def _is_by_line(blocks: Sequence[Block], language: str) -> bool:
    """With one sentence a line, neither paragraphs nor line breaks say what belongs together."""
    texts = [block for block in blocks if _is_plain_text(block)]
    rows = [row for block in texts for row in block.rows]
    is_uniform = len(texts) == len(rows) or len(texts) * 3 <= len(rows)
    return (
        is_uniform
        and not any(row.hrefs for row in rows)
        and len(rows) >= _MIN_LINES
        and sum(ends_sentence(row.text) for row in rows) * 10 >= len(rows)
        and sum(len(split_sentences(row.text, language)) > 1 for row in rows) * 5 <= len(rows)
    )


def _from_lines(rows: Sequence[Row], language: str) -> Iterator[Block]:
    rows = mended(rows, lambda previous, row: continues_surely(previous, row, language))
    placed: list[tuple[BlockRole, Row]] = []
    for role, group in groupby(zip(_listed(rows), rows, strict=True), lambda each: each[0]):
        own = [row for _, row in group]
        own = mended(own, continues_clause) if role is BlockRole.PARAGRAPH else own
        placed += [(role, row) for row in own]
    rows = [row for _, row in placed]
    roles = _with_headings_and_names(rows, [role for role, _ in placed])
    for role, group in groupby(zip(roles, rows, strict=True), lambda each: each[0]):
        container = None if role is BlockRole.ITEM else object()
        for _, row in group:
            yield Block(role, (row,), container=container, level=INFERRED_LEVEL)


def _from_paragraphs(blocks: Sequence[Block]) -> Iterator[Block]:
    rows = [row for block in blocks for row in block.rows]
    roles = iter(_with_headings_and_names(rows, _listed(rows)))
    for block in blocks:
        # Within a paragraph, contact details are known by their neighbours anyway.
        own = [(_FROM_PARAGRAPH.get(next(roles), BlockRole.PARAGRAPH), row) for row in block.rows]
        for role, group in groupby(own, lambda each: each[0]):
            part = replace(block, role=role, rows=tuple(row for _, row in group))
            if role is BlockRole.PARAGRAPH:
                yield part
            else:
                yield from (replace(part, rows=(row,), level=INFERRED_LEVEL) for row in part.rows)


def _listed(rows: Sequence[Row]) -> list[BlockRole]:
    roles = [
        BlockRole.CONTACT
        if is_contact_detail(row) or _DETAIL.fullmatch(row.text) or is_opening_time(row.text)
        else BlockRole.PARAGRAPH
        for row in rows
    ]
    for index, row in enumerate(rows):
        if roles[index] is BlockRole.PARAGRAPH and (
            row.text.endswith(":") or _leads_on(rows[index : index + 3])
        ):
            for item in _items(rows, roles, index + 1):
                roles[item] = BlockRole.ITEM
    return roles


def _leads_on(rows: Sequence[Row]) -> bool:
    """Whether two rows go on with the first in the same words, as items do without a colon."""
    if len(rows) < 3 or ends_sentence(rows[0].text) or ends_sentence(rows[1].text):
        return False
    first, second = (row.text.partition(" ")[0] for row in rows[1:])
    return first.islower() and first[:3] == second[:3]


def _with_headings_and_names(rows: Sequence[Row], listed: Sequence[BlockRole]) -> list[BlockRole]:
    roles = list(listed)
    for index in range(len(rows) - 1):
        # What looks like the last item of a list can be the heading of the text below.
        is_free = roles[index] is BlockRole.PARAGRAPH or (
            roles[index] is BlockRole.ITEM
            and roles[index + 1] is BlockRole.PARAGRAPH
            and _is_taken_up(rows[index].text, rows[index + 1].text)
        )
        if is_free and _is_heading(rows, roles, index):
            roles[index] = BlockRole.HEADING
    details = [index for index, role in enumerate(roles) if role is BlockRole.CONTACT]
    for detail in details:
        for index in reversed(range(max(detail - _MOST_NAME_ROWS, 0), detail)):
            if roles[index] is not BlockRole.PARAGRAPH or not _is_name(rows[index].text):
                break
            roles[index] = BlockRole.CONTACT
    return roles


def _is_taken_up(heading: str, below: str) -> bool:
    words = re.findall(r"\w{6,}", heading.lower())
    return len(heading.split()) <= 3 and bool(words) and all(w[:-1] in below.lower() for w in words)


def _items(rows: Sequence[Row], roles: Sequence[BlockRole], start: int) -> range:
    """The rows below a colon, up to the first that is a sentence of its own."""
    stop = start
    while stop < len(rows) and roles[stop] is BlockRole.PARAGRAPH:
        text = rows[stop].text
        if text.endswith(":") or bullet_length(text) or _LINK_TEXT.match(text):
            break
        if ends_sentence(text) and not text.endswith((";", "bzw.", "usw.", "etc.")):
            # The last item may close the sentence that the colon left open.
            is_last = stop > start and (text[0].islower() or is_left_open(rows[stop - 1].text))
            stop += is_last
            if not (is_last and text[0].islower()):
                break
        else:
            stop += 1
    # The names above contact details are no list.
    is_card = stop < len(rows) and roles[stop] is BlockRole.CONTACT and stop - start <= _MIN_ITEMS
    if stop > start and stop < len(rows) and _asks(rows[stop - 1].text):
        stop -= 1
    return range(start, stop) if stop - start >= _MIN_ITEMS and not is_card else range(0)


def _is_name(text: str) -> bool:
    is_closed = ends_sentence(text) and not text.endswith(("e. V.", "e.V."))
    return (
        len(text) <= _MAX_NAME_CHARACTERS
        and not (is_closed or text.endswith(":") or is_left_open(text) or bullet_length(text))
        and not (_PERSON.search(text) or _LINK_TEXT.match(text) or ": " in text)
    )


def _asks(text: str) -> bool:
    """A question like "Who pays?" heads a section; "You need help?" only leads in."""
    return bool(_QUESTION_WORD.match(text))


def _is_heading(rows: Sequence[Row], roles: Sequence[BlockRole], index: int) -> bool:
    text, below = rows[index].text, rows[index + 1].text
    before = rows[index - 1].text if index else "."
    words = text.lstrip("»›> ").split()
    if len(text) > _MAX_HEADING_CHARACTERS or not 0 < len(words) <= _MAX_HEADING_WORDS:
        return False
    if (
        words[0].lstrip("(")[:1].islower()
        or lists_languages_or_days(text)
        or below[0].islower()
        or bullet_length(below)
    ):
        return False
    if before.endswith(":") or is_left_open(before) or is_left_open(text) or bullet_length(text):
        return False
    is_followed_by_prose = is_prose(below) or (
        len(below.split()) >= _MIN_SENTENCE_WORDS and (ends_sentence(below) or below.endswith(":"))
    )
    is_followed_by_prose |= opens_sentence(below) and len(below.split()) > 2 * _MIN_SENTENCE_WORDS
    if text.endswith(("?", "؟")):
        is_among_questions = before.endswith("?") or below.endswith("?")
        return is_followed_by_prose and not is_among_questions and _asks(text)
    # The last of several short lines is more likely the end of a list.
    follows_fragment = (
        index > 2
        and all(
            roles[i] is not BlockRole.CONTACT and _is_name(rows[i].text)
            for i in (index - 2, index - 1)
        )
        and not _is_taken_up(text, below)
    )
    return is_followed_by_prose and not (
        ends_sentence(text)
        or follows_fragment
        or _NO_HEADING.search(text)
        or _LINK_TEXT.match(text)
        or _PERSON.search(text)
    )
