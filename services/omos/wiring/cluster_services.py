"""What each service loads, and the jobs that it then runs."""

from dataclasses import dataclass

from omos.answering import delivery, reading, translation
from omos.answering.intake import Intake
from omos.answering.ports import Inquiry
from omos.answering.retrieval import GuideSearch
from omos.chat.searching import search_handler
from omos.chat.translating import translation_handlers
from omos.domain import Question, Reply
from omos.reader.ports import Reader
from omos.settings import Settings
from omos.store.database import Database
from omos.store.signals import Service
from omos.store.work import Handler, Sweep
from omos.translator.chain import TranslatorChain
from omos.translator.detection import message_language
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
    handlers = build_handlers(database, stages)
    sweeps = []
    if service in {Service.TRANSLATOR, Service.RETRIEVER}:
        # The detector loads its data at first use, which no newcomer should wait for.
        message_language("Wo kann ich Deutsch lernen?", None)
    if service is Service.TRANSLATOR:
        stages.translator = build_translator(settings)
        announce_translator(stages.translator)
        handlers += translation_handlers(stages.translator)
    elif service is Service.RETRIEVER:
        embedder = answering.build_embedder(settings)
        stages.intake = answering.build_intake(settings, embedder)
        stages.guides = answering.build_retriever(settings, {}, embedder)
        sweeps = index_library(open_library(database), stages.guides.replace_guide)
        handlers.append(search_handler(stages.guides.search))
    elif service is Service.READER:
        stages.reader = answering.build_reader(settings)
    return Duties([handler for handler in handlers if handler.stage.service is service], sweeps)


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
