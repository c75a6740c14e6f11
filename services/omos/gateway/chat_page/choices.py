"""The languages a newcomer can choose, and the one to begin with."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from omos import languages
from omos.catalogues import SOURCE_LANGUAGE, catalogue_languages

# Integreat's languages, each as its speakers name it.
_NAMES = {
    "de": "Deutsch",
    "en": "English",
    "ar": "العربية",
    "fa": "فارسی",
    "prs": "دری",
    "uk": "Українська",
    "ru": "Русский",
    "tr": "Türkçe",
    "fr": "Français",
    "ro": "Română",
    "pl": "Polski",
    "de-si": "Deutsch (leicht)",
    "om": "Afaan Oromoo",
    "cs": "Čeština",
    "da": "Dansk",
    "es": "Español",
    "hr": "Hrvatski",
    "it": "Italiano",
    "kmr": "Kurmancî",
    "hu": "Magyar",
    "nl": "Nederlands",
    "uz": "Oʻzbekcha",
    "pt": "Português",
    "rom": "Romanes",
    "sq": "Shqip",
    "sk": "Slovenčina",
    "so": "Soomaali",
    "sr-latn": "Srpski",
    "fi": "Suomi",
    "vi": "Tiếng Việt",
    "el": "Ελληνικά",
    "bg": "Български",
    "mk": "Македонски",
    "sr-cyrl": "Српски",
    "ka": "ქართული",
    "ur": "اردو",
    "ps": "پښتو",
    "ckb": "سۆرانی",
    "ti": "ትግርኛ",
    "am": "አማርኛ",
    "zh-cn": "中文",
}
_EASY_GERMAN = "de-si"


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    name: str
    has_interface: bool


def offered_languages(guide_languages: Collection[str]) -> list[Language]:
    """No translator writes easy German, so it is offered only where the guide has it."""
    return [_language(code) for code in _NAMES if code != _EASY_GERMAN or code in guide_languages]


def first_language(chosen: str | None, accept_language: str) -> Language:
    """The chosen language, or else the browser's first known one, or else English."""
    for wish in _wishes(chosen, accept_language):
        for code in (languages.slug(wish), languages.base(wish)):
            if code in _NAMES:
                return _language(code)
    return _language(SOURCE_LANGUAGE)


def _wishes(chosen: str | None, accept_language: str) -> Iterator[str]:
    if chosen:
        yield chosen
    # Browsers list their languages in order of preference, so the weights add nothing.
    for entry in accept_language.split(","):
        yield entry.partition(";")[0]


def _language(code: str) -> Language:
    return Language(code, _NAMES[code], languages.base(code) in catalogue_languages("chat"))
