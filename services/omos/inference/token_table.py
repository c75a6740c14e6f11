"""Reads a model's token vectors from its file as they are needed.

The table of 250,000 tokens is four fifths of each model, and a page needs a few hundred rows.
"""

import json
from pathlib import Path
from threading import Lock
from weakref import finalize

import torch
from torch import Tensor, nn

_LENGTH_BYTES = 8
_NAME_ENDING = "embeddings.word_embeddings.weight"
_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}


class TokenTable(nn.Module):
    """Stands in for the frozen `nn.Embedding` on a CPU."""

    def __init__(self, weights_file: Path, dtype: torch.dtype) -> None:
        super().__init__()
        # Not a memory map, whose pages and their neighbours would stay with the process.
        self._file = weights_file.open("rb", buffering=0)
        finalize(self, self._file.close)
        self._lock = Lock()
        header_bytes = int.from_bytes(self._file.read(_LENGTH_BYTES), "little")
        header = json.loads(self._file.read(header_bytes))
        (table,) = (entry for name, entry in header.items() if name.endswith(_NAME_ENDING))
        self._stored = _DTYPES[table["dtype"]]
        self._start = _LENGTH_BYTES + header_bytes + table["data_offsets"][0]
        self._row_bytes = table["shape"][1] * self._stored.itemsize
        self._dtype = dtype

    def forward(self, tokens: Tensor) -> Tensor:
        distinct, positions = torch.unique(tokens, return_inverse=True)
        rows = bytearray()
        with self._lock:
            for token in distinct.tolist():
                self._file.seek(self._start + token * self._row_bytes)
                rows += self._file.read(self._row_bytes)
        vectors = torch.frombuffer(rows, dtype=self._stored).view(len(distinct), -1)
        return vectors.to(self._dtype)[positions]
