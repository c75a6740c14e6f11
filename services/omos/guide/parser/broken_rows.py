"""Joins rows that a line break cut apart, since half a sentence must not be quoted."""

import re
from collections.abc import Callable, Iterable

from omos.guide.parser.blocks import Row, joined
from omos.guide.parser.bullets import bullet_length
from omos.guide.parser.contacts import is_contact_detail, is_prose
from omos.language.sentences import ends_sentence, is_left_open, opens_sentence, stops_short

_NO_CONTINUATION = re.compile(r"www\.|https?:|\S+@|(?:oder|und|or|and):?$")
# No sentence, heading or list item ends in one of these.
_NEVER_LAST = re.compile(
    r"(?:^| )(?:d(?:e[mnrs]|ie|as)|eine[mnrs]?|[ai]m|beim?|vo[mn]|zu[mr]|für|in|ins|Ihre[mnrs]?"
    r"|unsere[mnrs]?|finden Sie|findest [Dd]u|the|an?(?<! an)|of)$"
    r"|^(?:Der|Die|Das|Diese[mnrs]?|[AI]m)$"
)
_CLAUSE = re.compile(r"\b(?:Sie|[Dd]u|[Ww]ir|[Ee]s|man|ist|sind|kann|können|[Yy]ou|[Ww]e|is|are)\b")


def mended(rows: Iterable[Row], continues: Callable[[Row, Row], bool]) -> list[Row]:
    groups: list[list[Row]] = []
    for row in rows:
        if groups and continues(groups[-1][-1], row):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [joined(group) for group in groups]


def continues_paragraph(previous: Row, row: Row) -> bool:
    """Editors also press shift-enter in mid-sentence."""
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
    left_open = is_left_open(previous.text) or (
        last_word.islower() and last_word.isalpha() and ends_sentence(row.text)
    )
    return row.text[0].islower() or (bool(left_open) and not previous.bold)


def continues_surely(previous: Row, row: Row, language: str) -> bool:
    """Text that was taken from a website is cut before its links, and after "ca." or "31."."""
    if bullet_length(row.text) or _NO_CONTINUATION.match(row.text):
        return False
    if ends_sentence(previous.text):
        return stops_short(previous.text, row.text, language)
    if row.text[0].islower() and not ends_sentence(row.text):
        # The first of several items that go on with the sentence.
        return False
    return bool(_NEVER_LAST.search(previous.text)) and not opens_sentence(row.text)


def continues_clause(previous: Row, row: Row) -> bool:
    """Whether an unfinished sentence, and not a heading, stands above the row."""
    is_clause = _CLAUSE.search(previous.text) or is_left_open(previous.text)
    is_end = ends_sentence(row.text) or row.text.endswith(":")
    return (
        bool(is_clause or (row.text[0].islower() and is_end))
        and (is_end or is_left_open(row.text))
        and continues_paragraph(previous, row)
    )
