"""What each service loads, and the jobs that it then runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from omos.answering import delivery, reading, translation
from omos.answering.intake import Intake
from omos.answering.ports import Inquiry
from omos.answering.retrieval import GuideSearch
from omos.chat.searching import search_handler
from omos.chat.stages import RETRIEVE
from omos.chat.translating import translation_handlers
from omos.domain import Guide, Question, Reply
from omos.reader.ports import Reader
from omos.settings import Settings
from omos.store.database import Database
from omos.store.signals import Service
from omos.store.work import Handler, Sweep
from omos.translator import detection
from omos.translator.chain import TranslatorChain
from omos.wiring import answering
from omos.wiring.guides import index_library, open_library
from omos.wiring.jobs import build_handlers
from omos.wiring.translation import announce_translator, build_translator


@dataclass(frozen=True, slots=True)
class Duties:
    handlers: list[Handler]
    sweeps: list[Sweep]


def load_service(service: Service, settings: Settings, database: Database) -> Duties:
    """Load the service's models and no others. Returns when its jobs can run."""
    stages = _ServiceStages(settings)
    handlers = build_handlers(database, stages, settings)
    sweeps: list[Sweep] = []
    if service in {Service.TRANSLATOR, Service.RETRIEVER}:
        detection.warm_up()
    if service is Service.TRANSLATOR:
        stages.translator = build_translator(settings, await_model=True)
        announce_translator(stages.translator)
        handlers += translation_handlers(stages.translator)
    elif service is Service.RETRIEVER:
        embedder = answering.build_embedder(settings)
        stages.intake = answering.build_intake(settings, embedder)
        stages.guides = answering.build_retriever(settings, {}, embedder)
        sweeps, unindexed = _index_guides(settings, database, stages.guides)
        handlers = [
            replace(each, unready_regions=unindexed) if each.stage is RETRIEVE else each
            for each in (*handlers, search_handler(stages.guides.search))
        ]
    elif service is Service.READER:
        stages.reader = answering.build_reader(settings)
    return Duties([handler for handler in handlers if handler.stage.service is service], sweeps)


def _index_guides(
    settings: Settings, database: Database, guides: GuideSearch
) -> tuple[list[Sweep], Callable[[], set[str]]]:
    """A region is on offer once any replica has indexed it, so each must know what it lacks."""
    library = open_library(settings, database)
    indexed: set[str] = set()

    def index(guide: Guide) -> None:
        guides.replace_guide(guide)
        indexed.add(guide.region)

    return index_library(library, index), lambda: library.editions.keys() - indexed


class _ServiceStages:
    """The stages, with only those parts set that one service's jobs use."""

    intake: Intake
    guides: GuideSearch
    reader: Reader
    translator: TranslatorChain

    def __init__(self, settings: Settings) -> None:
        self._mode = settings.mode

    def triage(self, question: Question) -> Inquiry | Reply:
        return self.intake.triage(question)

    def translate(self, inquiry: Inquiry) -> Inquiry:
        return translation.translate(inquiry, self.translator)

    def retrieve(self, inquiry: Inquiry) -> Inquiry:
        return self.guides.retrieve(inquiry)

    def read(self, inquiry: Inquiry) -> Inquiry:
        return reading.read(inquiry, self.reader, self._mode)

    def deliver(self, inquiry: Inquiry) -> Reply:
        return delivery.deliver(inquiry, self.translator)
