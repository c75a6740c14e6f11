"""The languages a newcomer can choose, and the one to begin with."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from omos.language import languages
from omos.language.catalogues import SOURCE_LANGUAGE, catalogue_languages
from omos.language.languages import OFFERED_NAMES

_EASY_GERMAN = "de-si"


@dataclass(frozen=True, slots=True)
class LanguageOption:
    code: str
    name: str
    has_interface: bool


def offered_languages(guide_languages: Collection[str]) -> list[LanguageOption]:
    """No translator writes easy German, so it is offered only where the guide has it."""
    codes = (code for code in OFFERED_NAMES if code != _EASY_GERMAN or code in guide_languages)
    return [_language(code) for code in codes]


def first_language(chosen: str | None, accept_language: str) -> LanguageOption:
    """The chosen language, or else the browser's first known one, or else English."""
    for wish in _wishes(chosen, accept_language):
        for code in (languages.slug(wish), languages.base(wish)):
            if code in OFFERED_NAMES:
                return _language(code)
    return _language(SOURCE_LANGUAGE)


def _wishes(chosen: str | None, accept_language: str) -> Iterator[str]:
    if chosen:
        yield chosen
    # Browsers list their languages in order of preference, so the weights add nothing.
    for entry in accept_language.split(","):
        yield entry.partition(";")[0]


def _language(code: str) -> LanguageOption:
    return LanguageOption(
        code, OFFERED_NAMES[code], languages.base(code) in catalogue_languages("chat")
    )
