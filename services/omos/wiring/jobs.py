"""Every job handler and every sweep, for one process and for a cluster alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from omos.answering.ports import Stages
from omos.chat.german_job import into_german_handler
from omos.chat.handlers import Triaging, first_handlers, question_handlers
from omos.chat.letter_jobs import reading_handler
from omos.chat.letter_translation import letter_translation_handler
from omos.chat.newcomer_mails import announce_replies
from omos.chat.one_off_questions import one_off_handlers, one_off_triage_handler
from omos.chat.sweeps import chat_sweeps
from omos.jobs.calls import abandoned_calls_sweep
from omos.jobs.work import Handler, Sweep
from omos.settings import Settings
from omos.store.database import Database
from omos.store.restoration import forget_replaced
from omos.translator.ports import Translator
from omos.wiring.notifications import build_notifiers
from omos.wiring.store import folder_of_replaced
from omos.wiring.workshop import workshop_sweeps


@dataclass(frozen=True, slots=True)
class Duties:
    handlers: list[Handler]
    sweeps: list[Sweep]
    # While one of these is false the jobs run, but worse than on another replica.
    readiness: tuple[Callable[[], bool], ...] = ()
    # Done in this order before any job runs that is not urgent.
    preparations: tuple[Callable[[], object], ...] = ()

    def is_ready(self) -> bool:
        return all(is_met() for is_met in self.readiness)

    def __add__(self, other: "Duties") -> "Duties":
        return Duties(
            self.handlers + other.handlers,
            self.sweeps + other.sweeps,
            self.readiness + other.readiness,
            self.preparations + other.preparations,
        )


def build_handlers(database: Database, stages: Stages, settings: Settings) -> list[Handler]:
    return [
        *question_handlers(database, stages, settings),
        into_german_handler(database, stages),
        *one_off_handlers(stages),
        *build_notifiers(database),
    ]


def letter_handlers(database: Database, translator: Translator) -> list[Handler]:
    return [reading_handler(database), letter_translation_handler(database, translator)]


def triage_handlers(database: Database, triage: Triaging, settings: Settings) -> list[Handler]:
    """For a process whose other models are still loading."""
    return [*first_handlers(database, triage, settings), one_off_triage_handler(triage)]


def build_sweeps(settings: Settings, database: Database) -> list[Sweep]:
    return [
        *chat_sweeps(database, settings),
        *(
            [Sweep("reply mails", 30, partial(announce_replies, database))]
            if settings.smtp_host
            else []
        ),
        abandoned_calls_sweep(database),
        Sweep("replaced databases", 600, partial(forget_replaced, folder_of_replaced(settings))),
        *workshop_sweeps(settings, database),
    ]
