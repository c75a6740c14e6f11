"""Tells "and what does it cost?" from a question with a topic of its own.

Sentence embeddings cannot: to them "Where do I get a Duldung?" is "Where do I get it?". So every
word that is not known to be general counts as a topic, and in doubt a question stands alone.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from anyascii import anyascii

from omos import languages

_MOST_WORDS = 10
# "Can I park there?" points back although it has a word of its own.
# A longer question has room to point at its own topic.
_MOST_WORDS_WHEN_POINTING = 7


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    general: re.Pattern[str]
    pointing: re.Pattern[str]


def leans_on_context(text: str, language: str) -> bool:
    """Whether the text, written in this language, needs an earlier question to make sense."""
    words = re.findall(r"[a-z]+", _folded(text))
    vocabulary = _vocabularies().get(languages.base(language))
    if vocabulary is None or not 0 < len(words) <= _MOST_WORDS or "§" in text:
        return False
    rest, pointers = vocabulary.pointing.subn(" ", " ".join(words))
    own_words = vocabulary.general.sub(" ", rest).split()
    points_back = pointers > 0 and len(words) <= _MOST_WORDS_WHEN_POINTING
    return len(own_words) <= (1 if points_back else 0)


def _folded(text: str) -> str:
    latin = "".join(re.sub(r"\W", "", anyascii(c)) if c.isalpha() else c for c in text)
    return re.sub(r"(?<=[aou])e", "", re.sub(r"[\u064b-\u0652]", "", latin).lower())


@cache
def _vocabularies() -> dict[str, _Vocabulary]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {language: _vocabulary(**entry) for language, entry in lists.items()}


def _vocabulary(
    general: str, pointing: str, prefix: str = "", longest_ending: int = 4
) -> _Vocabulary:
    def any_of(entries: str) -> re.Pattern[str]:
        # Endings are bounded, or "Preis*" would take "Preisträgerstipendium" for general.
        words = _folded(entries).replace("*", f"[a-z]{{0,{longest_ending}}}").split()
        return re.compile(rf"\b(?:{_folded(prefix)})?(?:{'|'.join(words).replace('_', ' ')})\b")

    return _Vocabulary(any_of(general), any_of(pointing))
