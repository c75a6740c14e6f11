"""Writing systems: which one a word is in, and which languages use it."""

import re
import unicodedata
from collections import Counter

from omos.language.languages import LANGUAGES, base

# These scripts have no spaces; so many letters make a word on average.
_LETTERS_PER_WORD = {"CJK": 2, "HIRAGANA": 2, "THAI": 4}
_SERBIAN_LATIN = dict(
    zip(
        "абвгдђежзијклљмнњопрстћуфхцчџш",
        "a,b,v,g,d,đ,e,ž,z,i,j,k,l,lj,m,n,nj,o,p,r,s,t,ć,u,f,h,c,č,dž,š".split(","),  # noqa: SIM905
        strict=True,
    )
)
_TO_SERBIAN_LATIN = str.maketrans(
    _SERBIAN_LATIN | {old.upper(): new.title() for old, new in _SERBIAN_LATIN.items()}
)


def languages_in(script: str) -> tuple[str, ...]:
    """Without their varieties, and the likeliest first."""
    return tuple(dict.fromkeys(base(each.code) for each in LANGUAGES if each.script == script))


def words_by_script(text: str) -> dict[str, list[str]]:
    """The text's words, without digits and punctuation, under the name of their script."""
    found: dict[str, list[str]] = {}
    # Python's \w leaves out combining marks, which would tear Hindi and Thai words apart.
    spaced = "".join(c if unicodedata.category(c)[0] in "LM" else " " for c in text)
    for word in re.findall(r"[A-Za-zÀ-ɏḀ-ỿ]+|[^ A-Za-zÀ-ɏḀ-ỿ]+", spaced):
        scripts = Counter(_script_of_letter(letter) for letter in word if letter.isalpha())
        if scripts:
            script = "HIRAGANA" if "HIRAGANA" in scripts else scripts.most_common(1)[0][0]
            size = _LETTERS_PER_WORD.get(script, len(word))
            parts = (word[start : start + size] for start in range(0, len(word), size))
            found.setdefault(script, []).extend(parts)
    return found


def serbian_in_latin(text: str) -> str:
    return text.translate(_TO_SERBIAN_LATIN)


def _script_of_letter(letter: str) -> str:
    return unicodedata.name(letter, "UNKNOWN").partition(" ")[0].replace("KATAKANA", "HIRAGANA")
