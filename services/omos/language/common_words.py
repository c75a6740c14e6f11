"""Common words and telling letters: the evidence that makes a guess about a language clear.

`locale/<language>/words.toml` has the `common` words, and a pattern for a telling `spelling`.
"""

import re
from functools import cache

from anyascii import anyascii

from omos.language.locale_files import locale_tables

# Keyboards differ in which yeh and kaf they type, whatever the language.
_ONE_KEYBOARD = str.maketrans("يكى", "یکی")

# German and English that occurs in greetings, search words and offices' names, whoever writes.
WORDS_OUTSIDE_SENTENCES = frozenset(
    """der die das des und für fur fuer von zum zur mit im in am an bitte danke hallo guten hilfe ja
    nein dank vielen tag morgen deutsch lernen the a and for of to with please thanks hello hi help
    yes no good morning apply german course learn work job doctor school child children
    """.split()  # noqa: SIM905
)


def languages_with_signs() -> tuple[str, ...]:
    return tuple(_signs())


def signs_of(language: str, words: list[str]) -> set[str]:
    """Those of the lower-case words that speak for the language."""
    common, spelling = _common_words(language), _spelling(language)
    signs = {word for word in words if (word if word.isascii() else _as_typed(word)) in common}
    return signs.union(filter(spelling.search, words)) if spelling else signs


@cache
def _signs() -> dict[str, dict[str, str]]:
    return locale_tables("words.toml")


@cache
def _spelling(language: str) -> re.Pattern[str] | None:
    pattern = _signs().get(language, {}).get("spelling")
    return re.compile(pattern) if pattern else None


@cache
def _common_words(language: str) -> frozenset[str]:
    """Each word with and without its diacritics."""
    words = {_as_typed(word) for word in _signs().get(language, {}).get("common", "").split()}
    latin = {word for word in words if re.search("[a-z]", word)}
    spelt_out = {word.replace("ö", "oe").replace("ü", "ue") for word in latin}
    return frozenset(words | spelt_out | {anyascii(word) for word in latin})


def _as_typed(word: str) -> str:
    return word.translate(_ONE_KEYBOARD)
