"""Ranks a region's pages for a question."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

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
# In the order of the indexes' signals. Fitted on the training questions, so that a score is a
# log-odds: a lead of 1 makes a page about e times as likely to be the right one.
_SAME_LANGUAGE = {"spelling": (0.5, 0.2, 0.4), "meaning": (0.5, 0.5, 0.55, -0.15)}
_ACROSS_LANGUAGES = {"spelling": (0.2, 0.2, 0.0), "meaning": (1.1, 0.6, 0.75, -0.35)}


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
        self.spelling_in = lru_cache(maxsize=32)(self._spelling_in)

    def version(self, page: Page, language: str) -> Page | None:
        for slug in languages.readable_versions(language):
            found = self.guide.pages.get(page.translations.get(slug, ""))
            if slug == page.language:
                return page
            if found and found.lines:
                return found
        return None

    def _spelling_in(self, language: str) -> SpellingIndex | None:
        versions = [self.version(page, language) for page in self.pages]
        if all(version is page for version, page in zip(versions, self.pages, strict=True)):
            return self.spelling
        if not any(versions):
            return None
        # An untranslated page must stay within reach, if only by its names and office terms.
        return SpellingIndex([v or page for v, page in zip(versions, self.pages, strict=True)])


class Retriever:
    def __init__(self, embedder: Embedder, cache: VectorCache) -> None:
        self._embedder = embedder
        self._cache = cache
        self._snapshots: dict[str, _Snapshot] = {}

    def replace_guide(self, guide: Guide) -> None:
        """Index the guide, then swap it in; until then, searches see the region's old one."""
        self._snapshots[guide.region] = _Snapshot(guide, self._cache)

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

    def version_in(self, page: Page, language: str) -> Page | None:
        """The municipality's own version of the page for a reader of this language."""
        return self._snapshot(page.region).version(page, language)

    def _snapshot(self, region: str) -> _Snapshot:
        if region not in self._snapshots:
            known = ", ".join(sorted(self._snapshots))
            raise InputError(f"There is no guide for the region {region}; choose one of {known}.")
        return self._snapshots[region]

    def _scores(self, snapshot: _Snapshot, wording: Wording) -> Vectors:
        vectors = self._embedder.embed([wording.text, *passages.words(wording.text)[-_MOST_WORDS:]])
        own_spelling = snapshot.spelling_in(wording.language)
        weights = _SAME_LANGUAGE if own_spelling else _ACROSS_LANGUAGES
        spelling = (own_spelling or snapshot.spelling).signals(wording.text)
        meaning = snapshot.meaning.signals(vectors[0], vectors[1:])
        scores: Vectors = weights["spelling"] @ spelling + weights["meaning"] @ meaning
        return scores


def _searched_pages(guide: Guide) -> list[Page]:
    """One version of each page with text: the German one where there is one."""
    searched = []
    covered: set[str] = set()
    for page in sorted(guide.pages.values(), key=lambda p: (p.language != GERMAN, p.path)):
        if page.lines and page.path not in covered:
            searched.append(page)
            covered.update(page.translations.values())
    return searched
