"""Fits the classifier. Run this module to renew the shipped weights; see docs/triage.md."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from omos.answering.triage.classifier import PROBE, SHIPPED_WEIGHTS, Classifier
from omos.answering.triage.examples import Intent, keywords, mashings, variants, written_examples
from omos.answering.triage.features import meanings, resemblance, spellings
from omos.files import read_json
from omos.retriever.ports import Embedder

_LANDMARKS = 1400
_INVERSE_PENALTY = 30
# The shares were chosen by cross-validation, with all variants of a message in one fold.
_MEANING_SHARE = 0.8
_SPELLING_SHARE = 0.3

_WRITTEN_WEIGHT = 1.5
_VARIANT_WEIGHT = 0.7
_ORDINARY_WEIGHT = 0.3


def fit(embedder: Embedder, ordinary_questions: Sequence[str] = ()) -> Classifier:
    """Learn from the shipped examples, and from further questions that must reach the search."""
    texts, intents, weights = zip(*_lessons(ordinary_questions), strict=True)
    labels = [list(Intent).index(intent) for intent in intents]
    vectors = meanings(texts, embedder)

    # Only our own examples become landmarks, so that nobody else's text is shipped as a vector.
    written = vectors[: len(written_examples())]
    landmarks = np.random.default_rng(0).permutation(written)[:_LANDMARKS].astype(np.float16)
    # Nyström's method: undo the overlap of the landmarks, or the fit would crawl.
    spread, axes = np.linalg.eigh(resemblance(landmarks.astype(np.float32), landmarks))
    whitening = axes / np.sqrt(np.maximum(spread, 1e-3))

    # Fitted together, spelling would learn the examples by heart and leave meaning little to do.
    by_meaning, by_spelling = (
        LogisticRegression(C=_INVERSE_PENALTY, max_iter=200).fit(features, labels, weights)
        for features in (resemblance(vectors, landmarks) @ whitening, spellings(texts))
    )
    bias = _MEANING_SHARE * by_meaning.intercept_ + _SPELLING_SHARE * by_spelling.intercept_
    return Classifier(
        probe=embedder.embed([PROBE])[0],
        landmarks=landmarks,
        meaning_weights=(_MEANING_SHARE * whitening @ by_meaning.coef_.T).astype(np.float32),
        spelling_weights=(_SPELLING_SHARE * by_spelling.coef_.T).astype(np.float16),
        bias=bias.astype(np.float32),
    )


def _lessons(ordinary_questions: Sequence[str]) -> Iterator[tuple[str, Intent, float]]:
    """Each text with its intent and weight, the written examples first."""
    written = written_examples()
    yield from ((example.text, example.intent, _WRITTEN_WEIGHT) for example in written)
    yield from ((example.text, example.intent, _WRITTEN_WEIGHT) for example in mashings())
    greetings = [example for example in written if example.intent is Intent.GREETING]
    for example in written:
        openings = [each.text for each in greetings if each.language == example.language]
        yield from ((text, example.intent, _VARIANT_WEIGHT) for text in variants(example, openings))
    for question in ordinary_questions:
        for text in (question, *keywords(question)):
            yield text, Intent.QUESTION, _ORDINARY_WEIGHT


def _renew_shipped_weights(omos_qa_files: Sequence[str]) -> None:
    from omos.retriever.embedder import SentenceEmbedder

    records = (record for name in omos_qa_files for record in read_json(Path(name)))
    fit(SentenceEmbedder(), [record["question"] for record in records]).save(SHIPPED_WEIGHTS)


if __name__ == "__main__":
    _renew_shipped_weights(sys.argv[1:])
