"""Keeps the guide's embeddings on disk by content hash, so that only new text is embedded."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

import numpy as np

from omos.inference.ports import Embedder, Vectors
from omos.progress import track

_log = logging.getLogger(__name__)
# Small enough that an interrupted start keeps its work and a waiting question gets its turn.
_BATCH_TEXTS = 128


class VectorCache:
    """For public text only: what people write must never be kept here."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder = embedder
        self._file = folder / "vectors.sqlite"

    def embed(self, texts: Sequence[str], description: str) -> Vectors:
        """Return one row a text. A cache that cannot be used only costs time."""
        keys = {text: self._key(text) for text in texts}
        with self._database() as database:
            stored = _stored(database, keys)
            # Texts of like length share a batch, which saves padding.
            missing = sorted(keys.keys() - stored.keys(), key=lambda text: (-len(text), text))
            for start in track(range(0, len(missing), _BATCH_TEXTS), description):
                batch = missing[start : start + _BATCH_TEXTS]
                vectors = self._embedder.embed(batch).astype(np.float16)
                stored |= {text: row.tobytes() for text, row in zip(batch, vectors, strict=True)}
                _store(database, [(keys[text], stored[text]) for text in batch])
        rows = np.frombuffer(b"".join(stored[text] for text in texts), dtype=np.float16)
        return rows.reshape(len(texts), -1).astype(np.float32)

    def _key(self, text: str) -> bytes:
        return blake2b(f"{self._embedder.version}\n{text}".encode(), digest_size=16).digest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            database = _open(self._file)
        except (OSError, sqlite3.Error) as error:
            _log.warning("The cache %s cannot be used (%s); delete it.", self._file, error)
            database = _open(":memory:")
        with closing(database):
            yield database


def _open(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=30)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    return database


def _stored(database: sqlite3.Connection, keys: dict[str, bytes]) -> dict[str, bytes]:
    query = "SELECT vector FROM vectors WHERE key = ?"
    try:
        rows = {text: database.execute(query, (key,)).fetchone() for text, key in keys.items()}
    except sqlite3.Error as error:
        _log.warning("The vector cache cannot be read (%s).", error)
        return {}
    return {text: row[0] for text, row in rows.items() if row}


def _store(database: sqlite3.Connection, rows: list[tuple[bytes, bytes]]) -> None:
    try:
        with database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    except sqlite3.Error as error:
        _log.warning("The vector cache cannot be written (%s).", error)
