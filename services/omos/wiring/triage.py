"""Assembles the triage."""

from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from omos.answering.triage.check import Triage
from omos.answering.triage.classifier import SHIPPED_WEIGHTS, Classifier
from omos.retriever.ports import Embedder


def build_triage(embedder: Embedder, cache_dir: Path) -> Triage:
    """Use the shipped weights, or fit and cache new ones if they are for another embedder."""
    classifier = Classifier.load(SHIPPED_WEIGHTS)
    if not classifier.suits(embedder):
        classifier = _own_classifier(embedder, cache_dir)
    return Triage(classifier, embedder)


def _own_classifier(embedder: Embedder, cache_dir: Path) -> Classifier:
    from omos.answering.triage.fitting import fit

    # The shipped weights change with the examples and the features, so they date the cache.
    key = sha256(embedder.version.encode() + SHIPPED_WEIGHTS.read_bytes()).hexdigest()[:16]
    path = cache_dir / f"triage-{key}.safetensors"
    if not path.exists():
        cache_dir.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{uuid4().hex}")
        fit(embedder).save(unfinished)
        unfinished.replace(path)
    return Classifier.load(path)
