"""Messages that hold no word at all."""

import re
from itertools import pairwise

KEYBOARDS = (
    ("qwertzuiopü", "asdfghjklöä", "yxcvbnm"),
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("azertyuiop", "qsdfghjklm", "wxcvbn"),
    ("йцукенгшщзх", "фывапролджэ", "ячсмитьбю"),
    ("йцукенгшщзх", "фівапролджє", "ячсмитьбю"),
    ("ضصثقفغعهخحج", "شسيبلاتنمكط", "ئءؤرىةوزظ"),
)
_NEIGHBOURS = frozenset(keys for rows in KEYBOARDS for row in rows for keys in pairwise(row))
_ROW_STARTS = tuple(row[:2] for rows in KEYBOARDS for row in rows)
_VOWEL = re.compile("[aeiouäöüаеиіоуыэюя]")
_LETTERS = re.compile(r"[^\W\d_]+")
_LEGAL_PARAGRAPH = re.compile(r"§\s*\d")
_REPETITION = re.compile(r"(.{1,4})\1{2,}.{0,2}")
# Shorter runs may be abbreviations, which look like anything: "ÖPNV", "AsylG", "ВНЖ".
_MASHING_LETTERS = 6
_CHANCE_LETTERS = 4


def is_wordless(text: str) -> bool:
    """True of digits, emoji and punctuation, and of runs along a keyboard's row."""
    if _LEGAL_PARAGRAPH.search(text):
        return False
    if len(text) == 1 and text.isascii():
        return True
    words = _LETTERS.findall(text.lower())
    return not words or (could_be_mashing(text) and all(map(_is_key_run, words)))


def could_be_mashing(text: str) -> bool:
    letters = "".join(_LETTERS.findall(text.lower()))
    return len(letters) >= _MASHING_LETTERS or (len(letters) >= 4 and _is_key_run(letters))


def _is_key_run(word: str) -> bool:
    if _REPETITION.fullmatch(word):
        return True
    steps = [keys in _NEIGHBOURS for keys in pairwise(word)]
    if len(steps) < 2 or sum(steps) < 0.8 * len(steps):
        return False
    # A short word can follow a row by chance, but hardly from its first key or with no vowel.
    return len(word) > _CHANCE_LETTERS or word.startswith(_ROW_STARTS) or not _VOWEL.search(word)
