"""Finds the headings, lists and contact cards of a page that has only lines of text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from omos.guide.blocks import INFERRED_LEVEL, Block, Role, Row
from omos.guide.bullets import bullet_length
from omos.guide.contacts import is_contact_detail, is_prose
from omos.guide.sentences import ends_sentence, is_left_open, split_sentences

_MAX_HEADING_CHARACTERS = 80
_MAX_HEADING_WORDS = 10
_MAX_NAME_CHARACTERS = 80
_MOST_NAME_ROWS = 2
_MIN_ITEMS = 2
_MIN_SENTENCE_WORDS = 4
# A fact with its label, a list of words, the text of a link, or the first half of a sentence.
_NO_HEADING = re.compile(
    r": |[,;:(→-]$|,.*,|\d{3}(?<!19\d)(?<!20\d)|[€@]|\w\.[a-z]{2,}|[a-zäöü]{4}[.!?] "
    r"|^(?:Mehr|Weiter(?:lesen|e Info)\w*|Hier|Zu[mr]|Siehe|In de[mr]|Auf de[mr]|Unter|Oder|Und"
    r"|(?:Read|Learn|Find out) more|More|Here|See|Click|Or|And)\b"
)
_QUESTION_WORD = re.compile(
    r"(?:(?:Ab|An|Auf|Aus|Bis|Für|In|Mit|Um|Von|Zu) w|W)"
    r"(?:as|e[rnm]|ie|ieso|o|o\w+|ann|arum|elche\w?|eshalb|hat|ho|hen|here|hich|hy)\b|How\b"
    r"|(?:Kann|Darf|Muss|Brauche|Bekomme|Habe|Can|May|Must|Do) (?:ich|man|I)\b"
)
_PERSON = re.compile(r"\b(?:Sie|[Dd]u|[Ww]ir|[Yy]ou|[Ww]e)\b")


def with_inferred_structure(blocks: Sequence[Block], language: str) -> list[Block]:
    """Where the editors marked any heading below the top, their markup is all there is."""
    if any(
        block.role is Role.HEADING or any(row.bold or row.icon for row in block.rows)
        for block in blocks[1:]
    ):
        return list(blocks)
    result: list[Block] = []
    for is_text, group in groupby(blocks, lambda block: block.role is Role.PARAGRAPH):
        run = list(group)
        result += _structured(run, language) if is_text else run
    return result


def _structured(blocks: Sequence[Block], language: str) -> Iterator[Block]:
    placed = [(block, row) for block in blocks for row in block.rows]
    rows = [row for _, row in placed]
    roles = _roles(rows)
    # With one sentence a paragraph, the paragraphs say nothing about what belongs together.
    are_lines = all(len(block.rows) == 1 for block in blocks) and (
        sum(len(split_sentences(row.text, language)) > 1 for row in rows) * 10 <= len(rows)
    )
    for role, group in groupby(zip(roles, placed, strict=True), lambda each: each[0]):
        container = object() if are_lines else None
        for _, part in groupby((each for _, each in group), lambda each: id(each[0])):
            sources, own_rows = zip(*part, strict=True)
            block = replace(sources[0], role=role)
            if role is Role.HEADING:
                yield from (replace(block, rows=(row,), level=INFERRED_LEVEL) for row in own_rows)
            elif role is Role.ITEM:
                yield from (replace(block, rows=(row,), container=None) for row in own_rows)
            else:
                yield replace(block, rows=own_rows, container=container or block.container)


def _roles(rows: Sequence[Row]) -> list[Role]:
    roles = [Role.CONTACT if is_contact_detail(row) else Role.PARAGRAPH for row in rows]
    for index, row in enumerate(rows):
        if row.text.endswith(":"):
            for item in _items(rows, roles, index + 1):
                roles[item] = Role.ITEM
    for index in range(len(rows) - 1):
        if roles[index] is Role.PARAGRAPH and _is_heading(rows, index):
            roles[index] = Role.HEADING
    details = [index for index, role in enumerate(roles) if role is Role.CONTACT]
    for detail in details:
        for index in reversed(range(max(detail - _MOST_NAME_ROWS, 0), detail)):
            if roles[index] is not Role.PARAGRAPH or not _is_name(rows[index].text):
                break
            roles[index] = Role.CONTACT
    return roles


def _items(rows: Sequence[Row], roles: Sequence[Role], start: int) -> range:
    """The rows below a colon, up to the first that is a sentence of its own."""
    stop = start
    while stop < len(rows) and roles[stop] is Role.PARAGRAPH:
        text = rows[stop].text
        if text.endswith(":") or bullet_length(text):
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
    is_card = stop < len(rows) and roles[stop] is Role.CONTACT and stop - start <= _MOST_NAME_ROWS
    if stop > start and stop < len(rows) and _asks(rows[stop - 1].text):
        stop -= 1
    return range(start, stop) if stop - start >= _MIN_ITEMS and not is_card else range(0)


def _is_name(text: str) -> bool:
    is_closed = ends_sentence(text) and not text.endswith(("e. V.", "e.V."))
    return (
        len(text) <= _MAX_NAME_CHARACTERS
        and not (is_closed or text.endswith(":") or is_left_open(text) or bullet_length(text))
        and not _PERSON.search(text)
    )


def _asks(text: str) -> bool:
    """A question like "Who pays?" heads a section; "You need help?" only leads in."""
    return bool(_QUESTION_WORD.match(text))


def _is_heading(rows: Sequence[Row], index: int) -> bool:
    text, below = rows[index].text, rows[index + 1].text
    before = rows[index - 1].text if index else "."
    words = text.lstrip("»›> ").split()
    if len(text) > _MAX_HEADING_CHARACTERS or not 0 < len(words) <= _MAX_HEADING_WORDS:
        return False
    if words[0][0].islower() or not below[0].isalnum() or below[0].islower():
        return False
    if before.endswith(":") or is_left_open(before) or is_left_open(text) or bullet_length(text):
        return False
    is_followed_by_prose = is_prose(below) or (
        len(below.split()) >= _MIN_SENTENCE_WORDS and (ends_sentence(below) or below.endswith(":"))
    )
    if text.endswith(("?", "؟")):
        is_among_questions = before.endswith("?") or below.endswith("?")
        return is_followed_by_prose and not is_among_questions and _asks(text)
    # The last of several short lines is more likely the end of a list.
    follows_fragment = index > 1 and _is_name(before) and not is_contact_detail(rows[index - 1])
    return is_followed_by_prose and not (
        ends_sentence(text) or follows_fragment or _NO_HEADING.search(text) or _PERSON.search(text)
    )
