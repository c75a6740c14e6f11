"""Loads the models and builds the stages of a question."""

from collections.abc import Mapping

from omos.answering.intake import Intake
from omos.answering.pipeline import Pipeline
from omos.answering.retrieval import GuideSearch
from omos.domain import Guide
from omos.models import fetch_model
from omos.reader.ports import Reader
from omos.retriever.ports import Embedder
from omos.retriever.search import Retriever
from omos.retriever.vector_cache import VectorCache
from omos.settings import Settings
from omos.translator.ports import Translator
from omos.translator.romanised import Romanisation
from omos.wiring.llm import configured_reader
from omos.wiring.models import embedding_model, reader_base_model
from omos.wiring.triage import build_triage


def build_pipeline(
    settings: Settings, guides: Mapping[str, Guide], translator: Translator
) -> Pipeline:
    # Both models first, so that a failed download shows before minutes of indexing.
    reader = build_reader(settings)
    embedder = build_embedder(settings)
    return Pipeline(
        intake=build_intake(settings, embedder),
        translator=translator,
        guides=build_retriever(settings, guides, embedder),
        reader=reader,
        mode=settings.mode,
    )


def build_embedder(settings: Settings) -> Embedder:
    folder = fetch_model(embedding_model(settings))

    from omos.retriever.embedder import SentenceEmbedder

    return SentenceEmbedder(folder)


def build_intake(settings: Settings, embedder: Embedder) -> Intake:
    romanisation = Romanisation(fetch_model(embedding_model(settings)))
    return Intake(build_triage(embedder, settings.cache_dir), romanisation)


def build_retriever(
    settings: Settings, guides: Mapping[str, Guide], embedder: Embedder | None = None
) -> GuideSearch:
    embedder = embedder or build_embedder(settings)
    retriever = Retriever(
        embedder, VectorCache(embedder, settings.cache_dir), settings.indexed_regions
    )
    for guide in guides.values():
        retriever.replace_guide(guide)
    return GuideSearch(retriever)


def build_reader(settings: Settings) -> Reader:
    def tagger() -> Reader:
        base = fetch_model(reader_base_model(settings))

        from omos.reader.tagger import SHIPPED_WEIGHTS, Tagger

        return Tagger(base, settings.reader_weights or SHIPPED_WEIGHTS)

    return configured_reader(settings, tagger)
