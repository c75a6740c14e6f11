"""An immutable index of one guide's sections, and the signals by which they are ranked."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from omos.domain import Page
from omos.guide.audiences import Group, audience_of
from omos.guide.readable import document, prose, readable_sections, states_something
from omos.guide.sections import Section
from omos.guide.towns import towns_by_path
from omos.inference.ports import Vectors
from omos.retriever.lexical import GramIndex
from omos.retriever.stored_vectors import StoredVectors

Signals = dict[str, Vectors]


@dataclass(frozen=True, slots=True)
class Place:
    page: Page
    section: Section

    @property
    def key(self) -> tuple[str, str]:
        return self.page.path, self.section.id

    @property
    def audience(self) -> frozenset[Group]:
        return audience_of(self.page, self.section)


class SectionIndex:
    """Each signal has one value for each of `places`."""

    def __init__(self, pages: Sequence[Page], stored: StoredVectors) -> None:
        by_page = [[Place(page, each) for each in readable_sections(page)] for page in pages]
        self.places = [place for places in by_page for place in places]
        self.positions = {place.key: position for position, place in enumerate(self.places)}
        counts = [len(places) for places in by_page]
        self._page_of = np.repeat(np.arange(len(pages)), counts)
        self._first_sections = np.cumsum([0, *counts[:-1]])

        texts = [prose(place.page, place.section) for place in self.places]
        labels = [_label(page) for page in pages]
        self.vectors, self._label_vectors = self._embedded(stored, texts, labels)
        self._texts = GramIndex(texts)
        self._headings = GramIndex([_headings(place) for place in self.places])
        self._labels = GramIndex([f"{page.title} {page.keywords}" for page in pages])
        self.reviewed = np.array([p.page.is_reviewed for p in self.places], dtype=np.float32)
        audiences = [place.audience for place in self.places]
        self._audiences = list(dict.fromkeys(audiences))
        self._audience_of = np.array([self._audiences.index(each) for each in audiences])
        self.towns = towns_by_path(pages)
        self._town_of = np.array([self.towns.get(place.page.path, "") for place in self.places])
        # An opener sounds most like the question, and would take the others' share of the chance.
        self.says_nothing = np.array([_says_nothing(place) for place in self.places])
        self._sizes = np.log([len(text) for text in texts], dtype=np.float32)

    def by_meaning(self, vector: Vectors) -> Signals:
        likeness = self.vectors @ vector
        return {
            "meaning": likeness,
            "page_meaning": self.best_of_page(likeness),
            "title_meaning": (self._label_vectors @ vector)[self._page_of],
            "size": self._sizes,
        }

    def by_spelling(self, text: str) -> Signals:
        words = self._texts.scores(text)
        return {
            "words": words,
            "page_words": self.best_of_page(words),
            "heading_words": self._headings.scores(text),
            "title_words": self._labels.scores(text)[self._page_of],
        }

    def by_audience(self, value: Callable[[frozenset[Group]], float]) -> Vectors:
        """For each section, the value of the statuses that it is for."""
        values = np.array([value(each) for each in self._audiences], dtype=np.float32)
        return values.take(self._audience_of)

    def in_other_towns(self, named: Collection[str]) -> NDArray[np.bool_]:
        """All false where no town is named."""
        return ~np.isin(self._town_of, ["", *named]) & bool(named)

    def best_of_page(self, values: Vectors) -> Vectors:
        best: Vectors = np.maximum.reduceat(values, self._first_sections)[self._page_of]
        return best

    def _embedded(
        self, stored: StoredVectors, texts: list[str], labels: list[str]
    ) -> tuple[Vectors, Vectors]:
        vectors = stored.embed(self.places[0].page.region, [*texts, *labels])
        return vectors[: len(texts)], vectors[len(texts) :]


def embedded_texts(page: Page) -> list[str]:
    """All that is embedded of a page, for the index or to find a section's translation."""
    return [_label(page), *(prose(page, section) for section in readable_sections(page))]


def _says_nothing(place: Place) -> bool:
    lines = (place.page.lines[index] for index in place.section.lines)
    return not (place.page.is_reviewed or any(map(states_something, lines)))


def _label(page: Page) -> str:
    return page.keywords if page.is_reviewed else page.title


def _headings(place: Place) -> str:
    return f"{document(place.page, place.section)[0]} {place.section.heading or ''}"
