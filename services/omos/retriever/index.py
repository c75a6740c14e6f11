"""An immutable index of one region's pages, and the signals by which it ranks them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from omos.domain import Page
from omos.retriever import passages
from omos.retriever.lexical import GramIndex
from omos.retriever.ports import Embedder, Vectors
from omos.retriever.typos import Speller
from omos.retriever.vector_cache import VectorCache

# Words this much less alike than the best match count about a third as much.
_WORD_TEMPERATURE = 0.07
# Keeps a few chance matches, as between two languages, from looking like a clear lead.
_LEXICAL_NOISE = 1.0
# Without it, whitening would blow up the directions that hold only noise.
_SHRINKAGE = 4
# A guide may have a single passage, and then nothing varies.
_TINY = 1e-6


class SpellingIndex:
    """Finds the question's own words."""

    def __init__(self, pages: Sequence[Page]) -> None:
        by_page = [passages.passages(page) for page in pages]
        self._first_passages = _starts(by_page)
        self._passages = GramIndex([text for page in by_page for text in page])
        texts = [passages.full_text(page) for page in pages]
        self._pages = GramIndex(texts)
        self.speller = Speller(texts)
        self._labels = GramIndex([passages.label(page) for page in pages])

    def signals(self, text: str) -> Vectors:
        """How well the whole page, its label and its best passage match: (3, pages)."""
        best_passage = np.maximum.reduceat(self._passages.scores(text), self._first_passages)
        signals = [self._pages.scores(text), self._labels.scores(text), best_passage]
        return _standardised(signals, _LEXICAL_NOISE)


class MeaningIndex:
    """Finds what the question means, in any language."""

    def __init__(self, pages: Sequence[Page], cache: VectorCache) -> None:
        region = pages[0].region
        by_page = [passages.passages(page) for page in pages]
        self._first_passages = _starts(by_page)
        vectors = cache.embed([text for page in by_page for text in page], f"Indexing {region}")
        self._whiten = _Whitening(vectors)
        self._passages = self._whiten(vectors)
        self._pages = _unit(np.add.reduceat(self._passages, self._first_passages))

        vocabularies = [passages.vocabulary(page) for page in pages]
        rows: dict[str, int] = {}
        self._vocabulary = rows
        self._word_rows = np.array(
            [rows.setdefault(word, len(rows)) for page in vocabularies for word in page]
        )
        self._first_words = _starts(vocabularies)
        self._words = cache.embed(list(rows), f"Indexing the words of {region}")
        self._lengths = np.log([max(1, len(page.lines)) for page in pages], dtype=np.float32)

    def word_vectors(self, words: Sequence[str], embedder: Embedder) -> Vectors:
        """In no fixed order. Only the words that the guide lacks cost a pass of the model."""
        known = self._words[[self._vocabulary[word] for word in words if word in self._vocabulary]]
        others = [word for word in words if word not in self._vocabulary]
        return np.concatenate([known, embedder.embed(others)]) if others else known

    def signals(self, question: Vectors, words: Vectors) -> Vectors:
        """Likeness of the best passage, the whole page and its words, and length: (4, pages)."""
        whitened = self._whiten(question)
        best_passage = np.maximum.reduceat(self._passages @ whitened, self._first_passages)
        signals = [best_passage, self._pages @ whitened, self._word_matches(question, words)]
        return _standardised([*signals, self._lengths], noise=_TINY)

    def _word_matches(self, question: Vectors, words: Vectors) -> Vectors:
        """A dictionary of sorts: each word votes for the few pages that hold its like."""
        alike = (words @ self._words.T)[:, self._word_rows]
        best = np.maximum.reduceat(alike, self._first_words, axis=1)  # (words, pages)
        odds = np.exp((best - best.max(axis=1, keepdims=True)) / _WORD_TEMPERATURE)
        importance = np.clip(words @ question, 0.05, 1)
        votes: Vectors = importance @ np.log1p(odds / odds.mean(axis=1, keepdims=True))
        return votes


class _Whitening:
    """Damps what all passages of a guide share ("help", "Germany"), so that the rest decides."""

    def __init__(self, passages: Vectors) -> None:
        self._mean = passages.mean(axis=0)
        centred = passages - self._mean
        variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
        self._matrix = directions / np.sqrt(variances + _SHRINKAGE * variances.mean() + _TINY)

    def __call__(self, vectors: Vectors) -> Vectors:
        return _unit((vectors - self._mean) @ self._matrix)


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + _TINY)
    return unit


def _starts(groups: Sequence[Sequence[str]]) -> NDArray[np.int64]:
    return np.cumsum([0, *map(len, groups[:-1])])


def _standardised(signals: Sequence[Vectors], noise: float) -> Vectors:
    rows = np.array(signals, dtype=np.float32)
    deviations: Vectors = rows - rows.mean(axis=1, keepdims=True)
    deviations /= rows.std(axis=1, keepdims=True) + np.float32(noise)
    return deviations
