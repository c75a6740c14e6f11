"""Multilingual sentence embeddings."""

from collections.abc import Sequence
from threading import Lock

from sentence_transformers import SentenceTransformer
from torch.nn.functional import normalize

from omos.hardware import best_device, fastest_dtype
from omos.models import ModelSource, fetch_model
from omos.retriever.ports import Vectors

EMBEDDING_MODEL = ModelSource("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


class SentenceEmbedder:
    def __init__(self, source: ModelSource = EMBEDDING_MODEL) -> None:
        self.version = source.name
        device = best_device()
        self._model = SentenceTransformer(
            str(fetch_model(source)),
            device=str(device),
            local_files_only=True,
            model_kwargs={"dtype": fastest_dtype(device)},
        )
        # The tokenizer cannot be shared between threads.
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(
                list(texts), batch_size=64, convert_to_tensor=True, show_progress_bar=False
            )
        # Normalised in full precision, since close scores decide the order of pages.
        return normalize(vectors.float(), dim=-1).cpu().numpy()
