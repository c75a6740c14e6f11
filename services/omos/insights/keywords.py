"""The words of a question that could name its topic."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from omos.reviewed_answers.personal_details import without_details

_SHORTEST, _LONGEST = 3, 40
_SHORTEST_STEM = 4
# Whatever else stands between two spaces may be a number, an address or an account's name.
_WORD = re.compile(r"(?<!\S)[(\"'„“«¿]*([^\W\d_]+(?:[-'’‌][^\W\d_]+)*)[)\"'“”».,:;!?؟،…]*(?!\S)")
_ENDING = re.compile(r"(?:en|er|es|e|n|s)$")
_PLAIN_LETTERS = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "-": None})


def keywords(text: str) -> list[str]:
    words = _WORD.findall(without_details(unicodedata.normalize("NFC", text)))
    common = _common_words()
    return [w for w in words if _SHORTEST <= len(w) <= _LONGEST and w.casefold() not in common]


def stem(word: str) -> str:
    """Rough, but enough to count `Hund`, `Hunde` and `hunden` as one keyword."""
    plain = re.sub(r"([aou])e", r"\1", word.casefold()).translate(_PLAIN_LETTERS)
    while len(shorter := _ENDING.sub("", plain)) >= _SHORTEST_STEM and shorter != plain:
        plain = shorter
    return plain


@cache
def _common_words() -> frozenset[str]:
    lines = (Path(__file__).parent / "common_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(
        w for line in lines if not line.startswith("#") for w in line.casefold().split()
    )
