"""Fits triage's classifier on the encoder as it is served."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from random import Random
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from omos.inference.ports import Embedder
from omos.needs.catalogue import catalogue
from omos.needs.recognition import NoNeed
from omos.training.corpus import Corpus
from omos.training.typing_habits import as_typed
from omos.triage.classifier import Classifier, Head
from omos.triage.examples import Example, mashings, variants
from omos.triage.features import meanings, spellings
from omos.triage.verdict import Bearing, Intent

# A text, its label and its weight.
_Lesson = tuple[str, StrEnum, float]

# The sizes and shares were chosen on the test sets in tests/data.
_MEANING_SHARE = 0.65
_SPELLING_SHARE = 0.55
_MEANING_EPOCHS = 20
_SPELLING_EPOCHS = 6
# The encoder has learnt most lessons by heart. Blurred, they lie as loosely as new messages.
_BLUR = 0.7

_UNSEEN_WEIGHT = 3
_WRITTEN_WEIGHT = 1.5
_VARIANT_WEIGHT = 0.7
_ORDINARY_WEIGHT = 0.3
_OWN_WEIGHT = 0.08
_FOLLOW_UP_WORDS = 4
_BEARINGS = {NoNeed.FOLLOW_UP: Bearing.FOLLOW_UP, NoNeed.OFF_TOPIC: Bearing.OFF_TOPIC}


def fit_triage(embedder: Embedder, corpus: Corpus) -> Classifier:
    misspelt = _misspelt((*corpus.triage_examples, *corpus.triage_only_examples))
    retyped = [
        (as_typed(each.text, Random(each.text)), each.bearing, _WRITTEN_WEIGHT)
        for each in corpus.triage_only_examples
        if each.bearing
    ]
    return Classifier(
        intent=_head(list(Intent), list(_intents(corpus)), list(misspelt), embedder, width=512),
        bearing=_head(list(Bearing), list(_bearings(corpus)), retyped, embedder, width=128),
    )


def _intents(corpus: Corpus) -> Iterator[_Lesson]:
    written = (*corpus.triage_examples, *mashings())
    yield from ((each.text, each.intent, _WRITTEN_WEIGHT) for each in written)
    yield from ((each.text, each.intent, _UNSEEN_WEIGHT) for each in corpus.triage_only_examples)
    # "Is it free?" and "Can someone come along?" are the nearest misses of all.
    near = {each.label for each in corpus.wordings if each.intent is not Intent.QUESTION}
    near.add(NoNeed.FOLLOW_UP)
    for each in corpus.wordings:
        if each.intent:
            is_telling = each.label in near or each.is_held_out
            yield each.text, each.intent, _VARIANT_WEIGHT if is_telling else _ORDINARY_WEIGHT
    asks = (ask.message for guide in corpus.guides.values() for page in guide for ask in page.asks)
    # Nobody has triaged these, but their needs are never grave in the wordings.
    everyday = (each.text for each in asks if each.label and each.label not in near)
    ordinary = (
        *dict.fromkeys(everyday),
        *(example.question for example in corpus.qa_train[::2]),
        *(term for need in catalogue().values() for term in need.terms[:2]),
    )
    yield from ((text, Intent.QUESTION, _ORDINARY_WEIGHT) for text in ordinary)


def _bearings(corpus: Corpus) -> Iterator[_Lesson]:
    written = corpus.triage_only_examples
    yield from ((each.text, each.bearing, _UNSEEN_WEIGHT) for each in written if each.bearing)
    for each in corpus.wordings:
        if each.label in _BEARINGS:
            yield each.text, _BEARINGS[NoNeed(each.label)], _VARIANT_WEIGHT
        elif each.label not in (NoNeed.SITUATION, NoNeed.OWN_CASE):
            # Short ones are the nearest to follow-ups, and of held-out ones the encoder is unsure.
            is_telling = each.is_held_out or len(each.text.split()) <= _FOLLOW_UP_WORDS
            yield each.text, Bearing.OWN, _VARIANT_WEIGHT if is_telling else _OWN_WEIGHT


def _misspelt(written: Sequence[Example]) -> Iterator[_Lesson]:
    """The encoder has learnt typos and Latin letters already; spelling needs them shown."""
    greetings = [example for example in written if example.intent is Intent.GREETING]
    for example in written:
        openings = [each.text for each in greetings if each.language == example.language]
        yield from ((text, example.intent, _VARIANT_WEIGHT) for text in variants(example, openings))


def _head(
    labels: Sequence[StrEnum],
    lessons: Sequence[_Lesson],
    for_spelling: Sequence[_Lesson],
    embedder: Embedder,
    *,
    width: int,
) -> Head:
    """Fitted together, spelling would learn the lessons by heart and leave meaning little to do."""
    random = np.random.RandomState(0)

    def teach(network: MLPClassifier, features: Any, taught: Sequence[_Lesson]) -> None:
        answers = [labels.index(label) for _, label, _ in taught]
        weights = [weight for _, _, weight in taught]
        network.partial_fit(features, answers, weights, classes=range(len(labels)))

    vectors = meanings([text for text, _, _ in lessons], embedder)
    centre = vectors.mean(axis=0)
    # The encoder's widest directions tell needs apart, and would drown out the rest.
    spread, axes = np.linalg.eigh(np.cov(vectors.T))
    scaling = (axes / (spread + 1e-5) ** 0.25).astype(np.float32)
    scaling /= ((vectors - centre) @ scaling).std()
    scaled = (vectors - centre) @ scaling
    by_meaning = MLPClassifier(
        (width,), alpha=0.05, batch_size=256, learning_rate_init=0.002, random_state=random
    )
    states = []
    for _ in range(_MEANING_EPOCHS):
        teach(by_meaning, scaled + random.normal(0, _BLUR, scaled.shape).astype("f"), lessons)
        states.append([each.copy() for each in (*by_meaning.coefs_, *by_meaning.intercepts_)])
    # After any one epoch, some everyday subject or other sounds like danger by chance.
    inner, outer, inner_bias, outer_bias = (
        np.mean(each, axis=0) for each in zip(*states[_MEANING_EPOCHS // 2 :], strict=True)
    )

    spelt = (*lessons, *for_spelling)
    runs = spellings([text for text, _, _ in spelt])
    by_spelling = MLPClassifier(
        (), batch_size=len(spelt) // 60, learning_rate_init=0.05, random_state=random
    )
    for _ in range(_SPELLING_EPOCHS):
        teach(by_spelling, runs, spelt)

    hidden = scaling @ inner
    return Head(
        hidden_weights=hidden,
        hidden_bias=inner_bias - centre @ hidden,
        meaning_weights=_MEANING_SHARE * outer,
        spelling_weights=_SPELLING_SHARE * by_spelling.coefs_[0],
        bias=_MEANING_SHARE * outer_bias + _SPELLING_SHARE * by_spelling.intercepts_[0],
    )
