"""Gives training the chat's own retriever, to find the wrong pages with."""

from collections.abc import Callable, Sequence

from omos.domain import Guide, Page
from omos.settings import Settings
from omos.training.topics import Ranker
from omos.wiring.answering import build_embedder, build_retriever


def build_ranker(settings: Settings) -> Ranker:
    embedder = build_embedder(settings)

    def ranker(pages: Sequence[Page]) -> Callable[[str], Sequence[Page]]:
        region = pages[0].region
        guide = Guide(region, {page.path: page for page in pages})
        retriever = build_retriever(settings, {region: guide}, embedder)
        return lambda question: [found.page for found in retriever.search(region, question)]

    return ranker
