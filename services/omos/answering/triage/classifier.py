"""Tells what a text is, from the examples that it resembles in meaning and in spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from omos.answering.triage.examples import Intent
from omos.answering.triage.features import meanings, resemblance, spellings
from omos.retriever.ports import Embedder, Vectors

SHIPPED_WEIGHTS = Path(__file__).parent / "weights.safetensors"
PROBE = "where can i learn german?"

Chances = dict[Intent, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Classifier:
    """Logistic regression, with a column of weights for each intent in the order of `Intent`."""

    # The embedding of PROBE, by which the weights know their embedding model under any name.
    probe: Vectors
    landmarks: NDArray[np.float16]
    meaning_weights: Vectors
    spelling_weights: NDArray[np.float16]
    bias: Vectors

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        save_file(
            {name: np.ascontiguousarray(getattr(self, name)) for name in self.__slots__}, path
        )

    def suits(self, embedder: Embedder) -> bool:
        probe = embedder.embed([PROBE])[0]
        return probe.shape == self.probe.shape and float(probe @ self.probe) > 0.95

    def chances(self, texts: Sequence[str], embedder: Embedder) -> list[Chances]:
        logits = (
            resemblance(meanings(texts, embedder), self.landmarks) @ self.meaning_weights
            + spellings(texts) @ self.spelling_weights.astype(np.float32)
            + self.bias
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [dict(zip(Intent, (row / row.sum()).tolist(), strict=True)) for row in odds]
