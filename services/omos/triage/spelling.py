"""One spelling for the many ways of typing a word."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from omos.language.punctuation import END_MARKS, QUESTION_MARKS, UNSPACED_END_MARKS

# Arabic script stays itself, since it has no vowels to transliterate; only variants are merged.
_ARABIC_VARIANTS = str.maketrans("ٱیىېکگةۀہھە", "ايييككههههه", "ـء")
_APOSTROPHES = "'’ʼ`´ʹьъ"
_CYRILLIC = {"х": "h", "щ": "sh", "ц": "c", "є": "e", "ґ": "g"}
# Spellings that differ between keyboards and between schemes of transliteration.
_SAME_SOUND = {"shch": "sh", "sch": "sh", "kh": "h", "ae": "a", "oe": "o", "ue": "u", "w": "v"}
_SAME_SOUND |= {"y": "i", "j": "i", "ts": "c"}
_SPELLING = re.compile("|".join(_SAME_SOUND))
_REPEATED_LETTER = re.compile(r"([^\W\d])\1+")
_SENTENCE_END = re.compile(
    rf"(?<=[{END_MARKS}])\s+|(?<=[!{QUESTION_MARKS}{UNSPACED_END_MARKS}])(?=\w)"
    r"|(?<=\w{3}\.)(?=\w)|\n+"
)
_CLAUSE_END = re.compile(r"[,;:،؛，]|\s[-–—]\s")


def fold(text: str) -> str:
    """Lower-case words with single spaces, without diacritics, and with Cyrillic in Latin."""
    letters = "".join(map(_fold_character, unicodedata.normalize("NFKD", text).casefold()))
    respelled = _SPELLING.sub(lambda match: _SAME_SOUND[match[0]], letters)
    return " ".join(_REPEATED_LETTER.sub(r"\1", respelled).split())


def sentences(text: str) -> list[str]:
    """Cut at every mark, unlike a guide: a harmless sentence must not shield the next one."""
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def clauses(text: str) -> list[str]:
    parts = (part for sentence in sentences(text) for part in _CLAUSE_END.split(sentence))
    return [part.strip() for part in parts if any(map(str.isalpha, part))]


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if character in _APOSTROPHES or unicodedata.category(character) in {"Mn", "Cf"}:
        return ""
    if not character.isalnum():
        return " "
    if character.isalpha() and "\u0600" <= character <= "\u06ff":
        return character.translate(_ARABIC_VARIANTS)
    plain = _CYRILLIC.get(character) or anyascii(character)
    return "".join(filter(str.isalnum, plain.lower()))
