"""What each service loads, and the jobs that it then runs."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from omos.answering.pipeline import Pipeline
from omos.answering.retrieval import GuideSearch
from omos.chat.search_job import search_handler
from omos.chat.stages import RETRIEVE
from omos.chat.translation_jobs import translation_handlers
from omos.domain import Guide
from omos.language import detection
from omos.language.statistics import keep_statistics_in
from omos.needs.stored_sheet import StoredSheet
from omos.settings import Settings
from omos.store.database import Database
from omos.store.signals import Service
from omos.wiring import answer_sheets, answering
from omos.wiring.guides import index_library, open_library
from omos.wiring.jobs import Duties, build_handlers, letter_handlers
from omos.wiring.translation import announce_translator, build_translator

# A part of the pipeline that only another service's jobs use.
_ELSEWHERE: Any = None


def load_service(service: Service, settings: Settings, database: Database) -> Duties:
    """Load the service's models and no others."""
    stages = Pipeline(
        intake=_ELSEWHERE, translator=_ELSEWHERE, guides=_ELSEWHERE, reader=_ELSEWHERE
    )
    duties = Duties([], [])
    unindexed: Callable[[], Collection[str]] = set
    if service in {Service.TRANSLATOR, Service.RETRIEVER}:
        keep_statistics_in(settings.cache_dir)
        detection.warm_up()
    if service is Service.TRANSLATOR:
        translator = build_translator(settings, await_model=True)
        announce_translator(translator)
        stages = replace(stages, translator=translator)
        duties = Duties(translation_handlers(translator), [], (translator.is_ready,))
    elif service is Service.RETRIEVER:
        embedder = answering.build_embedder(settings)
        sheet = StoredSheet(database)
        guides = answering.build_retriever(settings, {}, embedder, sheet, database, is_server=True)
        stages = replace(stages, intake=answering.build_intake(settings, embedder), guides=guides)
        duties, unindexed = _index_guides(settings, database, guides)
        duties += Duties([search_handler(guides.search)], [])
        duties += answer_sheets.retriever_duties(settings, database, guides)
    elif service is Service.READER:
        stages = replace(stages, reader=answering.build_section_reader(settings))
        duties = answer_sheets.reader_duties(settings, database, stages.reader)
    handlers = build_handlers(database, stages, settings) + letter_handlers(
        database, stages.translator
    )
    own = [
        replace(each, unready_regions=unindexed) if each.stage is RETRIEVE else each
        for each in handlers
        if each.stage.service is service
    ]
    return Duties(own, []) + duties


def _index_guides(
    settings: Settings, database: Database, guides: GuideSearch
) -> tuple[Duties, Callable[[], set[str]]]:
    """A region is on offer once any replica has indexed it, so each must know what it lacks."""
    library = open_library(settings, database)
    indexed: set[str] = set()

    def index(guide: Guide) -> None:
        guides.replace_guide(guide)
        indexed.add(guide.region)

    return index_library(library, index), lambda: library.editions.keys() - indexed
