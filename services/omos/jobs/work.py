"""What an area of the product defines to have work done in the background."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection

from omos.store.signals import Service


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    service: Service
    # Among a service's jobs, the lowest runs first.
    priority: int = 1
    max_attempts: int = 3
    # An attempt that lasts longer is taken to hang.
    deadline_seconds: float = 60
    # A process runs one such job at a time, so that its other threads stay free.
    is_bulky: bool = False

    @property
    def is_urgent(self) -> bool:
        return self.priority == 0

    @property
    def waiting_seconds(self) -> float:
        """For all its calls together. The rest lets it go on without those that were too slow."""
        return 0.75 * self.deadline_seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    id: int
    stage: str
    attempt: int
    max_attempts: int
    conversation_id: int | None
    question_id: int | None
    payload: str = field(repr=False)


# Writes a job's result and its next job. It runs at most once a job, in the transaction that
# ends the job and with the job's conversation locked.
Finish = Callable[[Connection], object]


@dataclass(frozen=True, slots=True)
class Interim:
    """A Finish that shows the asker nothing. Should a power cut undo it, the job runs again."""

    finish: Finish

    def __call__(self, db: Connection) -> object:
        return self.finish(db)


@dataclass(frozen=True, slots=True)
class Handler:
    stage: Stage
    # Runs outside any transaction, perhaps more than once. Raising asks for another attempt.
    work: Callable[[Job], Finish]
    # This process cannot serve these regions yet, and leaves their jobs to other replicas.
    unready_regions: Callable[[], Collection[str]] = frozenset


@dataclass(frozen=True, slots=True)
class Sweep:
    """Periodic work. Every replica runs it, so it must be safe to run twice at once."""

    name: str
    every_seconds: float
    run: Callable[[], object]
    first_after_seconds: float = 0
