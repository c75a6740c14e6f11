"""Ranks the sections of a region's guide, for a message or for a need."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from hashlib import sha256
from itertools import islice
from threading import Lock

import numpy as np
from cachetools import LRUCache
from scipy.special import log_softmax

from omos.domain import Guide, InputError, Page
from omos.guide.audiences import Group, audience_of, leaves_out
from omos.guide.readable import prose, readable_sections, searched_pages
from omos.guide.sections import sections_of
from omos.inference.ports import Vectors
from omos.inference.weighing import Weighing
from omos.language import languages
from omos.language.languages import GERMAN
from omos.needs.catalogue import Need
from omos.needs.sheet import Lead
from omos.retriever.growing_index import GrowingIndex
from omos.retriever.index import Place, SectionIndex, Signals, embedded_texts
from omos.retriever.stored_vectors import StoredVectors

_LEADS = 10
# Whether one may work fills more sections than that, since each status has its own.
_MOST_LEADS = 24
_LEAST_LOG_ODDS_FOR_A_STATUS = -1.5
_NEEDS_WITH_LEADS = 500
# Keeps a section that no likely need points to within the open search's reach.
_LEAST_SERVICE = 0.01


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """A message as the search takes it."""

    vector: Vectors
    # Its German wording, or else its own: names and office terms are spelt alike anyway.
    text: str
    is_german: bool
    # The chance that each section serves one of the message's likely needs, by `Place.key`.
    served: Mapping[tuple[str, str], float]
    # Sections for other statuses are left out, and for other towns than these.
    status: Group | None = None
    towns: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Hit:
    place: Place
    # The log of the section's share of the chance, among all of the guide.
    score: float
    signals: Mapping[str, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class RankingWeights:
    need: Weighing
    message: Weighing


class _Snapshot:
    """One state of a guide. Its index never changes, so a search needs no lock."""

    def __init__(
        self, guide: Guide, vectors: StoredVectors, kind: type[SectionIndex] = SectionIndex
    ) -> None:
        self.guide = guide
        # By need and day, since a page may expire overnight.
        self.leads: LRUCache[tuple[str, date], list[Lead]] = LRUCache(_NEEDS_WITH_LEADS)
        pages = searched_pages(guide.pages)
        if not pages:
            raise InputError(f"The guide of {guide.region} has no page with text; add one.")
        # A withdrawn guide has lost its vectors, and none of its pages is ever found.
        self.index = kind(pages if _version_of(guide) else pages[:1], vectors)


class Retriever:
    def __init__(
        self,
        vectors: StoredVectors,
        weights: RankingWeights,
        indexed_regions: int = 20,
        *,
        is_gradual: bool = False,
    ) -> None:
        """Only the regions asked last stay indexed; the others come back from the store.

        A gradual one searches a new guide at once, and somebody must then keep calling `grow`.
        """
        self._guides: dict[str, Guide] = {}
        self._versions: dict[str, str] = {}
        self._snapshots: LRUCache[str, _Snapshot] = LRUCache(indexed_regions)
        self._growing: dict[str, _Snapshot] = {}
        self._is_gradual = is_gradual
        self._vectors = vectors
        self._weights = weights
        self._lock = Lock()

    def replace_guide(self, guide: Guide) -> None:
        """Index the guide, then swap it in; until then, searches see the region's old one."""
        is_new = not self._versions.get(guide.region)
        may_grow = self._is_gradual and is_new and len(self._growing) < self._snapshots.maxsize
        snapshot = _Snapshot(guide, self._vectors, GrowingIndex if may_grow else SectionIndex)
        with self._lock:
            self._swap_in(snapshot)
        self._vectors.keep_only(guide.region, _needed_texts(guide))

    def grow(self) -> dict[str, int]:
        """Embed a little more, and return the percentage of each guide that is unfinished."""
        for region, growing in islice(self._growing.copy().items(), 1):
            if index := _unfinished(growing):
                index.grow()
                continue
            # What was ranked with stand-ins must not be remembered.
            whole = _Snapshot(growing.guide, self._vectors)
            with self._lock:
                if self._growing.get(region) is growing:
                    self._swap_in(whole)
        indexes = {region: _unfinished(each) for region, each in self._growing.copy().items()}
        return {region: index.percent if index else 99 for region, index in indexes.items()}

    def _swap_in(self, snapshot: _Snapshot) -> None:
        region = snapshot.guide.region
        self._guides[region] = snapshot.guide
        if _unfinished(snapshot):
            # With no version yet, so that no answer sheet is made of it.
            self._growing[region] = snapshot
        else:
            self._growing.pop(region, None)
            self._versions[region] = _version_of(snapshot.guide)
            self._snapshots[region] = snapshot

    def versions(self) -> dict[str, str]:
        """For each region that has something to quote, a hash of the pages that are searched."""
        with self._lock:
            return {region: version for region, version in self._versions.items() if version}

    def search(self, region: str, query: Query, without: Collection[str] = ()) -> Iterator[Hit]:
        """The asker's sections, best first, but for expired pages and those with these paths."""
        index = self.index(region)
        signals = message_signals(index, query)
        for_others = index.by_audience(lambda audience: leaves_out(audience, query.status))
        is_closed = (for_others > 0) | index.in_other_towns(query.towns) | index.says_nothing
        if is_closed.all():
            return
        scores = log_softmax(np.where(is_closed, -np.inf, self._weights.message(signals)))
        for position in _current(index, scores, without):
            if is_closed[position]:
                return
            own = {name: float(values[position]) for name, values in signals.items()}
            yield Hit(index.places[position], float(scores[position]), own)

    def leads(self, region: str, need: Need, prototype: Vectors) -> list[Lead]:
        """The sections that are likeliest to serve the need, best first."""
        snapshot, key = self._snapshot(region), (need.id, datetime.now(UTC).date())
        with self._lock:
            if key in snapshot.leads:
                return snapshot.leads[key]
        index = snapshot.index
        scores = self._weights.need(need_signals(index, need, prototype))
        is_for_a_status = index.by_audience(bool)
        leads = [
            Lead.of(index.places[i].page, index.places[i].section, float(scores[i]))
            for rank, i in enumerate(islice(_current(index, scores, ()), _MOST_LEADS))
            if rank < _LEADS or (is_for_a_status[i] and scores[i] >= _LEAST_LOG_ODDS_FOR_A_STATUS)
        ]
        with self._lock:
            snapshot.leads[key] = leads
        return leads

    def counterpart(self, place: Place, language: str) -> Place | None:
        """The section in the municipality's own version of the page, if that is safe to say."""
        page = self.version_in(place.page, language)
        if page is None:
            return None
        if page is place.page:
            return place
        wholes, translated = sections_of(place.page), readable_sections(page)
        if len(wholes) == len(theirs := sections_of(page)):
            start = place.section.lines.start
            (lines,) = (b.lines for a, b in zip(wholes, theirs, strict=True) if start in a.lines)
            translated = [each for each in translated if each.lines.start in lines]
        elif len({audience_of(place.page, each) for each in wholes}) > 1:
            # By meaning, "positive decision" and "negative decision" are nearly the same.
            return None
        texts = [prose(place.page, place.section), *(prose(page, each) for each in translated)]
        wanted, *others = self._vectors.embed(page.region, texts)
        return Place(page, translated[int(np.argmax(np.array(others) @ wanted))])

    def version_in(self, page: Page, language: str) -> Page | None:
        """The municipality's own version of the page for a reader of this language."""
        pages = self._guides[page.region].pages
        for slug in languages.readable_versions(language):
            if slug == page.language:
                return page
            found = pages.get(page.translations.get(slug, ""))
            if found and found.lines:
                return found
        return None

    def pages(self, region: str) -> Mapping[str, Page]:
        return self._snapshot(region).guide.pages

    def index(self, region: str) -> SectionIndex:
        return self._snapshot(region).index

    def _snapshot(self, region: str) -> _Snapshot:
        if region not in self._guides:
            known = ", ".join(sorted(self._guides))
            raise InputError(f"There is no guide for the region {region}; choose one of {known}.")
        with self._lock:
            kept = self._growing.get(region) or self._snapshots.get(region)
        snapshot = kept or _Snapshot(self._guides[region], self._vectors)
        with self._lock:
            if not kept and snapshot.guide is self._guides[region]:
                self._snapshots[region] = snapshot
        return snapshot


def need_signals(index: SectionIndex, need: Need, prototype: Vectors) -> Signals:
    """Of a guide's many terms for a need, one is enough, so the best term counts beside all."""
    each_term = [index.by_spelling(term) for term in need.terms]
    best_term = {f"term_{name}": np.max([t[name] for t in each_term], 0) for name in each_term[0]}
    together = index.by_spelling(" ".join((need.titles[GERMAN], *need.terms)))
    return index.by_meaning(prototype) | together | best_term


def message_signals(index: SectionIndex, query: Query) -> Signals:
    served = np.zeros(len(index.places), dtype=np.float32)
    for key, chance in query.served.items():
        if key in index.positions:
            served[index.positions[key]] = chance
    # Between two languages, like spelling is mostly chance, so it has weights of its own.
    prefix = "" if query.is_german else "foreign_"
    spelling = {prefix + name: values for name, values in index.by_spelling(query.text).items()}
    # A heading for one status says more than one for all refugees.
    own = index.by_audience(lambda audience: (query.status in audience) / max(1, len(audience)))
    by_need = {
        "surely_served": served,
        "served_for_the_asker": served * own,
        "served_for_some_only": served * index.by_audience(bool) * (query.status is None),
        "served": np.log1p(served / _LEAST_SERVICE),
        "page_served": np.log1p(index.best_of_page(served) / _LEAST_SERVICE),
    }
    meaning = index.by_meaning(query.vector)
    # An approved question says more about its answer than a title does about a page.
    reviewed = {
        "reviewed": index.reviewed,
        "reviewed_title_meaning": index.reviewed * meaning["title_meaning"],
    }
    return meaning | spelling | by_need | reviewed


def _unfinished(snapshot: _Snapshot) -> GrowingIndex | None:
    index = snapshot.index
    return index if isinstance(index, GrowingIndex) and not index.is_whole else None


def _current(index: SectionIndex, scores: Vectors, without: Collection[str]) -> Iterator[int]:
    today = datetime.now(UTC).date()
    for position in np.argsort(-scores).tolist():
        page = index.places[position].page
        if (page.expires or today) >= today and page.path not in without:
            yield position


def _version_of(guide: Guide) -> str:
    pages = [(p.path, p.version) for p in searched_pages(guide.pages) if p.expires != date.min]
    return sha256(repr(pages).encode()).hexdigest()[:16] if pages else ""


def _needed_texts(guide: Guide) -> Iterator[str]:
    """The German pages come first, as the others seldom have vectors."""
    if _version_of(guide):
        for page in sorted(guide.pages.values(), key=lambda page: page.language != GERMAN):
            yield from embedded_texts(page) if page.lines else ()
