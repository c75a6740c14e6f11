"""Ranks a region's pages for a question."""

from collections import OrderedDict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from math import log
from threading import Lock

import numpy as np

from omos import languages
from omos.domain import Guide, InputError, Page
from omos.languages import GERMAN
from omos.retriever import passages
from omos.retriever.index import MeaningIndex, SpellingIndex
from omos.retriever.ports import Embedder, Vectors
from omos.retriever.vector_cache import VectorCache

_HITS = 10
_MOST_WORDS = 40
_INDEXED_LANGUAGES = 10
# In the order of the indexes' signals. Fitted on the training questions, so that a score is a
# log-odds: a lead of 1 makes a page about e times as likely to be the right one.
_SAME_LANGUAGE = {"spelling": (0.4, 0.17, 0.28), "meaning": (0.35, 0.72, 0.25, -0.23)}
_ACROSS_LANGUAGES = {"spelling": (0.05, 0.12, 0.2), "meaning": (0.55, 0.95, 0.5, -0.28)}
# A score says how far a page stands out, which it cannot do far among few. The bonus puts the
# right page of a small guide about where it would be in a district's.
_USUAL_PAGES = 200
_SMALL_GUIDE_BONUS = 1.4


@dataclass(frozen=True, slots=True)
class Wording:
    """One way to put the question."""

    text: str
    language: str
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Hit:
    page: Page
    score: float


class _Snapshot:
    """One state of a guide. It never changes, so a search needs no lock."""

    def __init__(self, guide: Guide, cache: VectorCache) -> None:
        self.guide = guide
        self.pages = _searched_pages(guide)
        if not self.pages:
            raise InputError(f"The guide of {guide.region} has no page with text; add one.")
        self.meaning = MeaningIndex(self.pages, cache)
        self.spelling = SpellingIndex(self.pages)
        # Not a bound method: that cycle would keep a replaced snapshot in memory.
        self.spelling_in = lru_cache(maxsize=_INDEXED_LANGUAGES)(
            partial(_spelling_in, guide, self.pages, self.spelling)
        )


def _version(guide: Guide, page: Page, language: str) -> Page | None:
    for slug in languages.readable_versions(language):
        if slug == page.language:
            return page
        found = guide.pages.get(page.translations.get(slug, ""))
        if found and found.lines:
            return found
    return None


def _spelling_in(
    guide: Guide, pages: Sequence[Page], own: SpellingIndex, language: str
) -> SpellingIndex | None:
    versions = [_version(guide, page, language) for page in pages]
    if all(version is page for version, page in zip(versions, pages, strict=True)):
        return own
    if not any(versions):
        return None
    # An untranslated page must stay within reach, if only by its names and office terms.
    return SpellingIndex([version or page for version, page in zip(versions, pages, strict=True)])


class Retriever:
    def __init__(self, embedder: Embedder, cache: VectorCache, indexed_regions: int = 20) -> None:
        """Only the regions asked last stay indexed; the others come back from the cache."""
        self._embedder = embedder
        self._guides: dict[str, Guide] = {}
        self._snapshots: OrderedDict[str, _Snapshot] = OrderedDict()
        self._indexed_regions = indexed_regions
        self._cache = cache
        self._lock = Lock()

    def replace_guide(self, guide: Guide) -> None:
        """Index the guide, then swap it in; until then, searches see the region's old one."""
        snapshot = _Snapshot(guide, self._cache)
        with self._lock:
            self._guides[guide.region] = guide
            self._keep(snapshot)

    def search(
        self, region: str, wordings: Sequence[Wording], without: Collection[str] = ()
    ) -> list[Hit]:
        """The best pages, best first, leaving out expired ones and those with the given paths."""
        snapshot = self._snapshot(region)
        scores = np.average(
            [self._scores(snapshot, wording) for wording in wordings],
            weights=[wording.weight for wording in wordings],
            axis=0,
        )
        today = datetime.now(UTC).date()
        ranked = (Hit(snapshot.pages[i], float(scores[i])) for i in np.argsort(-scores))
        current = (hit for hit in ranked if (hit.page.expires or today) >= today)
        return [hit for hit in current if hit.page.path not in without][:_HITS]

    def mended(self, region: str, text: str, language: str) -> str:
        """The text without its typos, as far as the guide has the language and the words."""
        spelling = self._snapshot(region).spelling_in(language)
        return spelling.speller.mended(text) if spelling else text

    def version_in(self, page: Page, language: str) -> Page | None:
        """The municipality's own version of the page for a reader of this language."""
        return _version(self._guides[page.region], page, language)

    def _snapshot(self, region: str) -> _Snapshot:
        if region not in self._guides:
            known = ", ".join(sorted(self._guides))
            raise InputError(f"There is no guide for the region {region}; choose one of {known}.")
        snapshot = self._snapshots.get(region) or _Snapshot(self._guides[region], self._cache)
        with self._lock:
            if snapshot.guide is self._guides[region]:
                self._keep(snapshot)
        return snapshot

    def _keep(self, snapshot: _Snapshot) -> None:
        self._snapshots[snapshot.guide.region] = snapshot
        self._snapshots.move_to_end(snapshot.guide.region)
        if len(self._snapshots) > self._indexed_regions:
            self._snapshots.popitem(last=False)

    def _scores(self, snapshot: _Snapshot, wording: Wording) -> Vectors:
        (vector,) = self._embedder.embed([wording.text])
        words = passages.words(wording.text)[-_MOST_WORDS:]
        word_vectors = snapshot.meaning.word_vectors(words, self._embedder)
        own_spelling = snapshot.spelling_in(wording.language)
        weights = _SAME_LANGUAGE if own_spelling else _ACROSS_LANGUAGES
        spelling = (own_spelling or snapshot.spelling).signals(wording.text)
        meaning = snapshot.meaning.signals(vector, word_vectors)
        scores: Vectors = weights["spelling"] @ spelling + weights["meaning"] @ meaning
        return scores + _SMALL_GUIDE_BONUS * max(0.0, log(_USUAL_PAGES / len(snapshot.pages)))


def _searched_pages(guide: Guide) -> list[Page]:
    """One version of each page with text: the German one where there is one."""
    searched = []
    covered: set[str] = set()
    for page in sorted(guide.pages.values(), key=lambda p: (p.language != GERMAN, p.path)):
        if page.lines and page.path not in covered:
            searched.append(page)
            covered.update(page.translations.values())
    return searched
