"""Assembles the triage."""

from pathlib import Path

from omos.answering.triage import Triage
from omos.retriever.ports import Embedder


def build_triage(embedder: Embedder, cache_dir: Path) -> Triage:
    return Triage()
