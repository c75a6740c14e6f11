"""BM25 on character n-grams, which survive compounds, endings and typos."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from scipy.sparse import csc_array

from omos.inference.ports import Vectors

_GRAM_CHARACTERS = 4
_SATURATION = 1.5
_LENGTH_NORMALISATION = 0.75
# Among a handful of texts every gram would seem common.
_FEWEST_TEXTS = 200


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
        weights = (
            _rarity(holders, len(texts))
            * frequency
            * (_SATURATION + 1)
            / (frequency + _SATURATION * damping)
        )
        self._weights = csc_array(
            (weights.astype(np.float32), (row_of, column_of)),
            shape=(len(texts), len(self._columns)),
        )

    def scores(self, query: str) -> Vectors:
        """One score a text: about the share of the query that it holds, rare grams counting more.

        Unlike plain BM25, that means the same in a guide of three pages and of three hundred.
        """
        asked = set(grams(query))
        found = self._weights[
            :, sorted(self._columns[gram] for gram in asked & self._columns.keys())
        ]
        holders = np.pad(np.diff(found.indptr), (0, len(asked) - found.shape[1]))
        whole = max(_rarity(holders, found.shape[0]).sum(), 1)
        return np.asarray(found.sum(axis=1) / whole, dtype=np.float32)


def _rarity(holders: NDArray[np.integer], texts: int) -> Vectors:
    texts = max(texts, _FEWEST_TEXTS)
    return np.log1p((texts - holders + 0.5) / (holders + 0.5), dtype=np.float32)
