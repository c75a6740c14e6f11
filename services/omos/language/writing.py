"""How a language is written, from `locale/<language>/writing.toml`. Any key may be missing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from omos.language import languages
from omos.language.locale_files import locale_tables


@dataclass(frozen=True, slots=True)
class Writing:
    """The patterns match whole words in lower case, without apostrophes and vowel marks."""

    # Roughly how many letters it needs for 100 of German.
    letters: int = 90
    # If so, `open_words` is a pattern for the words with which no sentence ends.
    full_stop_is_optional: bool = False
    open_words: str = ""
    # A pattern for each number's words, and one for what may be joined to their front.
    numbers: Mapping[str, str] = field(default_factory=dict)
    prefix: str = ""
    # A pattern for any noun that may mean two of its kind.
    dual: str = ""
    # A pattern for the words for a letter that comes by post.
    mail: str = ""


def writing_of(language: str) -> Writing:
    return _writings().get(languages.base(language), Writing())


@cache
def _writings() -> dict[str, Writing]:
    return {code: Writing(**table) for code, table in locale_tables("writing.toml").items()}
