"""The job handlers, for one process and for a cluster alike."""

from collections.abc import Callable
from dataclasses import dataclass

from omos.answering.ports import Stages
from omos.chat.german_job import into_german_handler
from omos.chat.handlers import Triaging, first_handlers, question_handlers
from omos.chat.one_off_questions import one_off_handlers, one_off_triage_handler
from omos.jobs.work import Handler, Sweep
from omos.settings import Settings
from omos.store.database import Database
from omos.wiring.notifications import build_notifiers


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
    """All but those of letters."""
    return [
        *question_handlers(database, stages, settings),
        into_german_handler(database, stages),
        *one_off_handlers(stages),
        *build_notifiers(database),
    ]


def triage_handlers(database: Database, triage: Triaging, settings: Settings) -> list[Handler]:
    """For a process whose other models are still loading."""
    return [*first_handlers(database, triage, settings), one_off_triage_handler(triage)]
