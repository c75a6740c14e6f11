"""What each service loads, and the jobs that it then runs.

Each imports for itself, since the others' libraries would cost it a third of its memory.
"""

from dataclasses import replace
from typing import Any

from omos.answering.pipeline import Pipeline
from omos.chat.stages import RETRIEVE
from omos.domain import Guide
from omos.jobs.work import Handler
from omos.language import detection
from omos.settings import Settings
from omos.store.database import Database
from omos.store.signals import Service
from omos.wiring.jobs import Duties, build_handlers
from omos.wiring.notifications import build_notifiers

# A part of the pipeline that only another service's jobs use.
_ELSEWHERE: Any = None
_NO_PARTS = Pipeline(intake=_ELSEWHERE, translator=_ELSEWHERE, guides=_ELSEWHERE, reader=_ELSEWHERE)


def load_service(service: Service, settings: Settings, database: Database) -> Duties:
    """Load the service's models and no others."""
    load = {
        Service.TRANSLATOR: _translator,
        Service.RETRIEVER: _retriever,
        Service.READER: _reader,
        Service.LETTERS: _letters,
        Service.HANDOFF: _handoff,
    }[service]
    duties = load(settings, database)
    own = [handler for handler in duties.handlers if handler.stage.service is service]
    return replace(duties, handlers=own)


def _translator(settings: Settings, database: Database) -> Duties:
    from omos.chat.letter_translation import letter_translation_handler
    from omos.chat.translation_jobs import translation_handlers
    from omos.wiring.translation import announce_translator, build_translator

    _load_language_statistics(settings)
    translator = build_translator(settings, await_model=True)
    announce_translator(translator)
    handlers = [
        *build_handlers(database, replace(_NO_PARTS, translator=translator), settings),
        letter_translation_handler(database, translator),
        *translation_handlers(translator),
    ]
    return Duties(handlers, [], (translator.is_ready,))


def _retriever(settings: Settings, database: Database) -> Duties:
    from omos.chat.search_job import search_handler
    from omos.needs.stored_sheet import StoredSheet
    from omos.wiring import answer_sheets, answering
    from omos.wiring.guides import index_library, open_library

    _load_language_statistics(settings)
    embedder = answering.build_embedder(settings)
    sheet = StoredSheet(database)
    guides = answering.build_retriever(settings, {}, embedder, sheet, database, is_server=True)
    stages = replace(_NO_PARTS, intake=answering.build_intake(settings, embedder), guides=guides)
    library = open_library(settings, database)
    indexed: set[str] = set()

    def index(guide: Guide) -> None:
        guides.replace_guide(guide)
        indexed.add(guide.region)

    def for_indexed_regions(handler: Handler) -> Handler:
        """A region is on offer once any replica has indexed it, so each must know what it lacks."""
        return replace(handler, unready_regions=lambda: library.editions.keys() - indexed)

    handlers = [
        for_indexed_regions(each) if each.stage is RETRIEVE else each
        for each in build_handlers(database, stages, settings)
    ]
    return (
        Duties([*handlers, search_handler(guides.search)], [])
        + index_library(library, index)
        + answer_sheets.retriever_duties(settings, database, guides)
    )


def _reader(settings: Settings, database: Database) -> Duties:
    from omos.wiring import answer_sheets, answering

    reader = answering.build_section_reader(settings)
    handlers = build_handlers(database, replace(_NO_PARTS, reader=reader), settings)
    return Duties(handlers, []) + answer_sheets.reader_duties(settings, database, reader)


def _letters(settings: Settings, database: Database) -> Duties:
    from omos.chat.letter_jobs import reading_handler

    return Duties([reading_handler(database)], [])


def _handoff(settings: Settings, database: Database) -> Duties:
    return Duties(build_notifiers(database), [])


def _load_language_statistics(settings: Settings) -> None:
    from omos.language.statistics import keep_statistics_in

    keep_statistics_in(settings.cache_dir)
    detection.warm_up()
