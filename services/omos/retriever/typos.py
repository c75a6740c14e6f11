"""Mends a question's typos with the guide's own words, since the models stumble over them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from omos.retriever.lexical import folded

_WORD = re.compile(r"[^\W\d_]{3,}")
# A shorter word is too often another real one: "Fisch" and "frisch", "Heizung" and "Heilung".
_LETTERS_FOR_A_SLIP = 6
_LETTERS_FOR_A_WRONG_KEY = 9


class Speller:
    def __init__(self, texts: Iterable[str]) -> None:
        counts = Counter(word for text in texts for word in _WORD.findall(text))
        self._known = {word.lower() for word in counts}
        # By first letter, which people rarely mistype, and then the commonest first.
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for word, _ in counts.most_common():
            sound = _sound(word)
            self._spellings[sound[:1]].setdefault(sound, word)

    def mended(self, text: str) -> str:
        return _WORD.sub(lambda match: self._mended_word(match[0]), text)

    def _mended_word(self, word: str) -> str:
        if word.lower() in self._known:
            return word
        sound = _sound(word)
        spellings = self._spellings.get(sound[:1], {})
        near = (spelling for other, spelling in spellings.items() if _is_slip(sound, other))
        return spellings.get(sound) or next(near, word)


def _sound(word: str) -> str:
    """Alike with and without umlauts, accents and doubled letters."""
    return re.sub(r"(.)\1", r"\1", folded(word))


def _is_slip(typed: str, meant: str) -> bool:
    # A different last letter is more likely grammar than a typo.
    if len(typed) < _LETTERS_FOR_A_SLIP or typed.startswith(meant) or meant.startswith(typed):
        return False
    if OSA.distance(typed, meant, score_cutoff=1) > 1:
        return False
    is_wrong_key = len(typed) == len(meant) and sorted(typed) != sorted(meant)
    return not is_wrong_key or len(typed) >= _LETTERS_FOR_A_WRONG_KEY
