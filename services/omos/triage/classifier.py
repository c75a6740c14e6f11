"""Tells what a text is, from the examples that it resembles in meaning and in spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from omos.inference.ports import Embedder, Vectors
from omos.triage.features import meanings, resemblance, spellings
from omos.triage.verdict import Intent

_FILE = "triage.safetensors"

Chances = dict[Intent, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Classifier:
    """Logistic regression, with a column of weights for each intent in the order of `Intent`."""

    landmarks: NDArray[np.float16]
    meaning_weights: Vectors
    spelling_weights: NDArray[np.float16]
    bias: Vectors

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_file(folder / _FILE))

    def save(self, folder: Path) -> None:
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in self.__slots__}
        (folder / _FILE).write_bytes(save(arrays))

    def chances(self, texts: Sequence[str], embedder: Embedder) -> list[Chances]:
        logits = (
            resemblance(meanings(texts, embedder), self.landmarks) @ self.meaning_weights
            + spellings(texts) @ self.spelling_weights.astype(np.float32)
            + self.bias
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [dict(zip(Intent, (row / row.sum()).tolist(), strict=True)) for row in odds]
