"""Language codes as Integreat spells them."""

GERMAN = "de"

_ALIASES = {
    "ku": "kmr",
    "fa-pr": "pes",
    "fa-ir": "pes",
    "fa-af": "prs",
    "sr": "sr-cyrl",
    "zh": "zh-cn",
    "zh-hans": "zh-cn",
}
_COMPOUND_SLUGS = frozenset({"de-si", "sr-cyrl", "sr-latn", "zh-cn"})
# Versions that the same people can read.
_FAMILIES = {"fa": ("fa", "pes", "prs"), "de": ("de",), "sr": ("sr-latn", "sr-cyrl")}
_RIGHT_TO_LEFT = frozenset({"ar", "ckb", "fa", "he", "ps", "ur"})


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


def readable_versions(code: str) -> tuple[str, ...]:
    """The page languages that serve a reader of this language, best first."""
    return tuple(dict.fromkeys((slug(code), *_FAMILIES.get(base(code), ()))))


def is_right_to_left(code: str) -> bool:
    return base(code) in _RIGHT_TO_LEFT
