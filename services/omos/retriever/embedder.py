"""Multilingual sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from sentence_transformers import SentenceTransformer
from torch.nn.functional import normalize
from transformers import logging

from omos.hardware import best_device, fastest_dtype, leave_the_cores_to_the_models
from omos.models import EMBEDDING_MODEL, fetch_model
from omos.retriever.ports import Vectors
from omos.token_table import TokenTable


class SentenceEmbedder:
    def __init__(self, folder: Path | None = None) -> None:
        self.version = EMBEDDING_MODEL.name
        logging.disable_progress_bar()
        leave_the_cores_to_the_models()
        device = best_device()
        dtype = fastest_dtype(device)
        folder = folder or fetch_model(EMBEDDING_MODEL)
        self._model = SentenceTransformer(str(folder), device=str(device), local_files_only=True)
        if device.type == "cpu":
            table = TokenTable(folder / EMBEDDING_MODEL.weights, dtype)
            self._model[0].auto_model.set_input_embeddings(table)
        self._model.to(dtype)
        # The tokenizer cannot be shared between threads.
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(
                list(texts), batch_size=64, convert_to_tensor=True, show_progress_bar=False
            )
        # Normalised in full precision, since close scores decide the order of pages.
        return normalize(vectors.float(), dim=-1).cpu().numpy()
