"""Multilingual sentence embeddings."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from sentence_transformers import SentenceTransformer

from omos.models import ModelSource, fetch_model
from omos.retriever.ports import Vectors

EMBEDDING_MODEL = ModelSource("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


class SentenceEmbedder:
    def __init__(self, source: ModelSource = EMBEDDING_MODEL) -> None:
        self.version = source.name
        self._model = SentenceTransformer(str(fetch_model(source)), local_files_only=True)
        # The tokenizer cannot be shared between threads.
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(
                list(texts), normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, dtype=np.float32)
