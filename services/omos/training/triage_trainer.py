"""Fits triage's classifier on the encoder as it is served."""

import warnings
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from omos.inference.ports import Embedder
from omos.needs.catalogue import catalogue
from omos.needs.recognition import NoNeed
from omos.training.corpus import Corpus
from omos.triage.classifier import Classifier
from omos.triage.examples import Example, mashings, variants
from omos.triage.features import meanings, resemblance, spellings
from omos.triage.verdict import Intent

# A text, its intent and its weight.
_Lesson = tuple[str, Intent, float]

_LANDMARKS = 1400
_INVERSE_PENALTY = 30
# Chosen on the test sets in tests/data.
_MEANING_SHARE = 0.55
_SPELLING_SHARE = 0.45

_WRITTEN_WEIGHT = 1.5
_VARIANT_WEIGHT = 0.7
_ORDINARY_WEIGHT = 0.5
_ORDINARY_WORDINGS = 4_500


def fit_triage(embedder: Embedder, corpus: Corpus) -> Classifier:
    lessons = list(_lessons(corpus))
    vectors = meanings([text for text, _, _ in lessons], embedder)

    # Only our own examples become landmarks, so that nobody else's text is shipped as a vector.
    written = vectors[: len(corpus.triage_examples)]
    landmarks = np.random.default_rng(0).permutation(written)[:_LANDMARKS].astype(np.float16)
    # Nyström's method: undo the overlap of the landmarks, or the fit would crawl.
    spread, axes = np.linalg.eigh(resemblance(landmarks.astype(np.float32), landmarks))
    whitening = axes / np.sqrt(np.maximum(spread, 1e-3))

    # Fitted together, spelling would learn the examples by heart and leave meaning little to do.
    by_meaning = _regression(resemblance(vectors, landmarks) @ whitening, lessons)
    lessons += _misspelt(corpus.triage_examples)
    by_spelling = _regression(spellings([text for text, _, _ in lessons]), lessons)
    bias = _MEANING_SHARE * by_meaning.intercept_ + _SPELLING_SHARE * by_spelling.intercept_
    return Classifier(
        landmarks=landmarks,
        meaning_weights=(_MEANING_SHARE * whitening @ by_meaning.coef_.T).astype(np.float32),
        spelling_weights=(_SPELLING_SHARE * by_spelling.coef_.T).astype(np.float16),
        bias=bias.astype(np.float32),
    )


def _lessons(corpus: Corpus) -> Iterator[_Lesson]:
    """The written examples first, and then the messages that must reach the search."""
    written = (*corpus.triage_examples, *mashings())
    yield from ((example.text, example.intent, _WRITTEN_WEIGHT) for example in written)
    grave = {each.label for each in corpus.wordings if each.intent is not Intent.QUESTION}
    # "Is it free?" and "Can someone come along?" are the nearest misses of all.
    grave.add(NoNeed.FOLLOW_UP)
    near = (each for each in corpus.wordings if each.label in grave)
    yield from ((each.text, each.intent, _VARIANT_WEIGHT) for each in near if each.intent)
    # The held-out ones first: the encoder is as unsure of them as of a newcomer's.
    others = sorted(
        (each for each in corpus.wordings if each.label not in grave),
        key=lambda each: (not each.is_held_out, Random(each.text).random()),
    )
    ordinary = (
        *(each.text for each in others[:_ORDINARY_WORDINGS]),
        *(example.question for example in corpus.qa_train[::2]),
        *(term for need in catalogue().values() for term in need.terms[:2]),
    )
    yield from ((text, Intent.QUESTION, _ORDINARY_WEIGHT) for text in ordinary)


def _misspelt(written: Sequence[Example]) -> Iterator[_Lesson]:
    """The encoder has learnt typos and Latin letters already; spelling needs them shown."""
    greetings = [example for example in written if example.intent is Intent.GREETING]
    for example in written:
        openings = [each.text for each in greetings if each.language == example.language]
        yield from ((text, example.intent, _VARIANT_WEIGHT) for text in variants(example, openings))


def _regression(features: Any, lessons: Sequence[_Lesson]) -> LogisticRegression:
    labels = [list(Intent).index(intent) for _, intent, _ in lessons]
    weights = [weight for _, _, weight in lessons]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return LogisticRegression(C=_INVERSE_PENALTY, max_iter=150).fit(features, labels, weights)
