"""What search, triage and the needs ask of an embedding model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def version(self) -> str:
        """Names the model; vectors of different versions cannot be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one row of unit length a text."""
