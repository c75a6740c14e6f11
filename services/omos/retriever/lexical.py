"""BM25 on character n-grams, which survive compounds, endings and typos."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from scipy.sparse import csc_array

from omos.retriever.ports import Vectors

_GRAM_CHARACTERS = 4
_SATURATION = 1.5
_LENGTH_NORMALISATION = 0.75


def folded(text: str) -> str:
    """The same for "Führerschein", "FUEHRERSCHEIN" and "fuhrerschein", in any script."""
    return re.sub(r"(?<=[aou])e", "", anyascii(text).lower())


def grams(text: str) -> list[str]:
    padded = [f" {word} " for word in re.findall(r"[a-z0-9]+", folded(text))]
    return [
        word[start : start + _GRAM_CHARACTERS]
        for word in padded
        for start in range(max(1, len(word) - _GRAM_CHARACTERS + 1))
    ]


class GramIndex:
    """Holds each gram's BM25 weight in each text, so that a query is one sparse product."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._columns: dict[str, int] = {}
        rows, columns, counts = [], [], []
        for row, text in enumerate(texts):
            for gram, count in Counter(grams(text)).items():
                rows.append(row)
                columns.append(self._columns.setdefault(gram, len(self._columns)))
                counts.append(count)
        row_of, column_of = np.array(rows, np.int32), np.array(columns, np.int32)
        frequency = np.array(counts, np.float32)
        lengths = np.bincount(row_of, weights=frequency, minlength=len(texts))
        relative_length = lengths[row_of] / max(lengths.mean(), 1)
        damping = 1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * relative_length
        holders = np.bincount(column_of)[column_of]
        rarity = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
        weights = rarity * frequency * (_SATURATION + 1) / (frequency + _SATURATION * damping)
        self._weights = csc_array(
            (weights.astype(np.float32), (row_of, column_of)),
            shape=(len(texts), len(self._columns)),
        )

    def scores(self, query: str) -> Vectors:
        """One score a text; a gram that the query repeats counts once."""
        known = sorted({self._columns[gram] for gram in grams(query) if gram in self._columns})
        return np.asarray(self._weights[:, known].sum(axis=1), dtype=np.float32)
