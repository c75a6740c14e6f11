"""Gives training the chat's own retriever, to find the wrong pages with."""

from collections.abc import Sequence

import numpy as np

from omos.domain import Guide, Page
from omos.retriever.passages import words
from omos.retriever.ports import Embedder, Vectors
from omos.settings import Settings
from omos.training.topics import Ranker
from omos.wiring.answering import build_embedder, build_retriever


class _RememberingEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self.version = embedder.version
        self._embedder = embedder
        self._vectors: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if new := sorted({text for text in texts if text not in self._vectors}):
            self._vectors |= zip(new, self._embedder.embed(new), strict=True)
        return np.array([self._vectors[text] for text in texts])


def build_ranker(settings: Settings) -> Ranker:
    embedder = _RememberingEmbedder(build_embedder(settings))

    def rank(pages: Sequence[Page], questions: Sequence[str]) -> list[list[Page]]:
        region = pages[0].region
        guide = Guide(region, {page.path: page for page in pages})
        retriever = build_retriever(settings, {region: guide}, embedder)
        # Several times faster together than question by question.
        embedder.embed([text for question in questions for text in (question, *words(question))])
        return [[hit.page for hit in retriever.search(region, question)] for question in questions]

    return rank
