"""A district's guide may have a page for each of its towns, which is wrong in all the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from omos.domain import Page
from omos.language.grams import words

_IN_A_TOWN = re.compile(r"(?P<subject>.+?) in (?P<town>[A-ZÄÖÜ].*)")
# Fewer may be "Leben in Deutschland" and "Leben in Bayern".
_LEAST_TOWNS = 4
# Enough for "Baknang" or "Шорндорф", and too much for Urbach to pass as Aspach.
_SAME_NAME_PERCENT = 85


def towns_by_path(pages: Sequence[Page]) -> dict[str, str]:
    """For the pages of a series such as "Rathaus in Korb", the first word of their town."""
    titles = {page.path: found for page in pages if (found := _IN_A_TOWN.fullmatch(page.title))}
    series = Counter(title["subject"] for title in titles.values())
    return {
        path: words(title["town"].removeprefix("Bad "))[0]
        for path, title in titles.items()
        if series[title["subject"]] >= _LEAST_TOWNS
    }


def towns_named(text: str, towns: Iterable[str]) -> frozenset[str]:
    said = set(map(_as_heard, words(text)))
    return frozenset(
        town
        for town in set(towns)
        if process.extractOne(
            _as_heard(town), said, scorer=fuzz.ratio, score_cutoff=_SAME_NAME_PERCENT
        )
    )


def _as_heard(word: str) -> str:
    """Out of Cyrillic, "-bach" comes as "-bakh" and "Sch-" as "Sh-"."""
    return word.replace("ch", "h").replace("kh", "h")
