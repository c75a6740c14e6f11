"""Recognises translations that must not be shown.

No check sees a wrong meaning, and some wrong numbers pass: two exchanged counts with the same unit
or none, or a lost number that also stands elsewhere in the line. A right conversion, such as two
weeks into 14 days, is discarded. A line of under five words may slip through in the wrong language.
"""

import re
from enum import StrEnum

from omos.translator.completeness import stops_halfway
from omos.translator.counts import changes_a_number
from omos.translator.placeholders import PLACEHOLDER, Shielded
from omos.translator.wrong_language import is_in_wrong_language

_LENGTH_FACTOR = 3
# Short texts vary a lot in length, so this many characters never count.
_LENGTH_SLACK = 30
_REPETITION = re.compile(r"(\S.{9,150}?)(?:\W{0,3}\1){2}|([^\W\d].{0,9}?)(?:\W{0,3}\2){4}", re.I)
# Entities, also as a tokenizer spaces them, then tags, escapes and the tokens of a model.
_MARKUP = re.compile(
    r"&[a-z]{2,8}\d{0,2};|& ?(?:amp|quot|apos|nbsp|lt|gt)\b ?;?|& ?# ?(?:\d+|x[\da-f]+)"
    r"|</?[a-z|0][^<>\s]{0,30}(?:\s[^<>]{0,200})?>|\\u[\da-f]{4}|__[a-z]{2,3}__|[▁⁇\ufffd]"
)


class Flaw(StrEnum):
    EMPTY = "empty"
    LOST_ITEM = "lost_item"
    SWAPPED_ITEMS = "swapped_items"
    MARKUP = "markup"
    CHANGED_NUMBER = "changed_number"
    LOOP = "loop"
    LENGTH = "length"
    UNFINISHED = "unfinished"
    UNTRANSLATED = "untranslated"


def find_flaw(shielded: Shielded, translation: str, source: str, target: str) -> Flaw | None:
    before, after = (PLACEHOLDER.sub(" ", text) for text in (shielded.text, translation))
    if not any(map(str.isalpha, after)):
        return Flaw.EMPTY
    if set(_MARKUP.findall(translation.lower())) - set(_MARKUP.findall(shielded.text.lower())):
        return Flaw.MARKUP
    if not shielded.is_intact(translation):
        return Flaw.LOST_ITEM
    if not shielded.is_in_order(translation):
        return Flaw.SWAPPED_ITEMS
    if changes_a_number(before, after, source, target):
        return Flaw.CHANGED_NUMBER
    shorter, longer = sorted((_length(before), _length(after)))
    if longer > _LENGTH_FACTOR * shorter + _LENGTH_SLACK:
        return Flaw.LENGTH
    if _loops(translation) and not _loops(shielded.text):
        return Flaw.LOOP
    if is_in_wrong_language(before, after, source, target):
        return Flaw.UNTRANSLATED
    return Flaw.UNFINISHED if stops_halfway(shielded.text, translation, source, target) else None


def _loops(text: str) -> bool:
    return _REPETITION.search(text) is not None


def _length(text: str) -> int:
    """In Latin letters: a Chinese, Japanese or Korean character says as much as three."""
    return len(text) + 2 * len(re.findall(r"[\u2e80-\ud7af]", text))
