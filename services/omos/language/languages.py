"""The one list of languages, with their codes as Integreat spells them."""

from dataclasses import dataclass

GERMAN = "de"
LATIN = "LATIN"


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    # As its speakers name it. One with no name is recognised in a message, but not offered.
    name: str | None
    # The first word of its letters' Unicode names.
    script: str = LATIN
    # Without a translator, the models hear danger in it, but would only guess at a need.
    beyond_the_models: bool = False


# In the order in which they are offered. Of those in one script, the likeliest come first.
LANGUAGES = (
    Language("de", "Deutsch"),
    Language("en", "English"),
    Language("ar", "العربية", "ARABIC"),
    Language("fa", "فارسی", "ARABIC"),
    Language("prs", "دری", "ARABIC"),
    Language("uk", "Українська", "CYRILLIC"),
    Language("ru", "Русский", "CYRILLIC"),
    Language("tr", "Türkçe"),
    Language("fr", "Français"),
    Language("ro", "Română"),
    Language("pl", "Polski"),
    Language("de-si", "Deutsch (leicht)"),
    Language("om", "Afaan Oromoo"),
    Language("id", "Bahasa Indonesia"),
    Language("bs", "Bosanski"),
    Language("cs", "Čeština"),
    Language("da", "Dansk"),
    Language("es", "Español"),
    Language("hr", "Hrvatski"),
    Language("it", "Italiano"),
    Language("sw", "Kiswahili"),
    Language("kmr", "Kurmancî", beyond_the_models=True),
    Language("hu", "Magyar"),
    Language("nl", "Nederlands"),
    Language("uz", "Oʻzbekcha"),
    Language("pt", "Português"),
    Language("rom", "Romanes"),
    Language("sq", "Shqip"),
    Language("sk", "Slovenčina"),
    Language("so", "Soomaali", beyond_the_models=True),
    Language("sr-latn", "Srpski"),
    Language("fi", "Suomi"),
    Language("vi", "Tiếng Việt"),
    Language("el", "Ελληνικά", "GREEK"),
    Language("bg", "Български", "CYRILLIC"),
    Language("mk", "Македонски", "CYRILLIC"),
    Language("sr-cyrl", "Српски", "CYRILLIC"),
    Language("ka", "ქართული", "GEORGIAN"),
    Language("ur", "اردو", "ARABIC"),
    Language("ps", "پښتو", "ARABIC", beyond_the_models=True),
    Language("ckb", "سۆرانی", "ARABIC", beyond_the_models=True),
    Language("hi", "हिन्दी", "DEVANAGARI"),
    Language("th", "ไทย", "THAI"),
    Language("ti", "ትግርኛ", "ETHIOPIC", beyond_the_models=True),
    Language("am", "አማርኛ", "ETHIOPIC", beyond_the_models=True),
    Language("zh-cn", "中文", "CJK"),
    Language("bn", None, "BENGALI"),
    Language("he", None, "HEBREW"),
    Language("hy", None, "ARMENIAN"),
    Language("ja", None, "HIRAGANA"),
    Language("ko", None, "HANGUL"),
    Language("pa", None, "GURMUKHI"),
    Language("sv", None),
    Language("ta", None, "TAMIL"),
)
OFFERED_NAMES = {language.code: language.name for language in LANGUAGES if language.name}

_ALIASES = {
    "ku": "kmr",
    "fa-pr": "pes",
    "fa-ir": "pes",
    "fa-af": "prs",
    "sr": "sr-cyrl",
    "zh": "zh-cn",
    "zh-hans": "zh-cn",
}
_COMPOUND_SLUGS = frozenset(language.code for language in LANGUAGES if "-" in language.code)
# Versions that the same people can read.
_FAMILIES = {"fa": ("fa", "pes", "prs"), "de": ("de",), "sr": ("sr-latn", "sr-cyrl")}
_SCRIPTS = {language.code: language.script for language in LANGUAGES}
_BEYOND_THE_MODELS = {language.code for language in LANGUAGES if language.beyond_the_models}
_RIGHT_TO_LEFT_SCRIPTS = frozenset({"ARABIC", "HEBREW"})


def slug(code: str) -> str:
    """Integreat's spelling of a code: `ku` is `kmr`, `en_GB` is `en`, `de-SI` is `de-si`."""
    code = code.strip().lower().replace("_", "-")
    code = _ALIASES.get(code, code)
    if code in _COMPOUND_SLUGS:
        return code
    primary = code.partition("-")[0]
    return _ALIASES.get(primary, primary)


def base(code: str) -> str:
    """The language without its variety: `de-si` is `de`, `prs` is `fa`, `sr-latn` is `sr`."""
    primary = slug(code).partition("-")[0]
    return "fa" if primary in _FAMILIES["fa"] else primary


def unicode_code(code: str) -> str:
    """The code of its base in the Unicode tables and most libraries: `kmr` is `ku`."""
    language = base(code)
    return "ku" if language == "kmr" else language


def readable_versions(code: str) -> tuple[str, ...]:
    """The page languages that serve a reader of this language, best first."""
    return tuple(dict.fromkeys((slug(code), *_FAMILIES.get(base(code), ()))))


def is_offered(code: str) -> bool:
    """Whether it, or a variety of it, can be chosen in the chat and name a guide's folder."""
    return slug(code) in OFFERED_NAMES or base(code) in OFFERED_NAMES


def is_beyond_the_models(code: str) -> bool:
    return base(code) in _BEYOND_THE_MODELS


def script_of_language(code: str) -> str:
    return _SCRIPTS.get(slug(code)) or _SCRIPTS.get(base(code), LATIN)


def is_right_to_left(code: str) -> bool:
    return script_of_language(code) in _RIGHT_TO_LEFT_SCRIPTS
