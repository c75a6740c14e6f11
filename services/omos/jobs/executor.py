"""Runs jobs, whatever wakes the worker: claim, work outside any transaction, finish."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from omos.deadlines import deadline, own_deadline
from omos.jobs import job_queue
from omos.jobs.recovery import OnGivenUp, fail_attempt
from omos.jobs.work import Handler, Interim, Job, Stage, Sweep
from omos.monitoring.chat_metrics import STAGE_SECONDS
from omos.monitoring.logs import log_fields
from omos.store.database import Database, DatabaseUnavailableError
from omos.store.signals import Service

# For one of the executor's own transactions. If that fails, the job's lease lapses.
_BOOKKEEPING_SECONDS = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Overrun:
    """A job past its deadline. Python cannot stop its thread, which may never return."""

    service: Service
    thread: threading.Thread


@dataclass(frozen=True, slots=True)
class _Attempt:
    stage: Stage
    thread: threading.Thread
    started: float


class Executor:
    """Any number of threads may call `run_next`, and one must run `lease_sweep`."""

    def __init__(
        self, database: Database, handlers: Iterable[Handler], on_given_up: OnGivenUp
    ) -> None:
        self._database = database
        self._handlers: dict[str, Handler] = {}
        self._on_given_up = on_given_up
        self._running: dict[Job, _Attempt] = {}
        self._claiming = {service: threading.Lock() for service in Service}
        self._passed_over = dict.fromkeys(Service, True)
        self._is_winding_down = False
        self.add(handlers)

    @property
    def services(self) -> set[Service]:
        return {handler.stage.service for handler in self._handlers.values()}

    def add(self, handlers: Iterable[Handler]) -> None:
        """Take these stages' jobs from now on, as their models have been loaded."""
        self._handlers = self._handlers | {handler.stage.name: handler for handler in handlers}
        for service, claiming in self._claiming.items():
            with claiming:
                self._passed_over[service] = True

    def has_passed_over(self, service: Service) -> bool:
        """Whether jobs may wait whose wake-up is spent. Otherwise a worker need not look again."""
        with self._claiming[service]:
            return self._passed_over[service]

    def run_next(self, service: Service, ordinary_at_once: float = math.inf) -> bool:
        """Run the service's most pressing job; False if there is none.

        Threads beyond `ordinary_at_once` stay free for urgent stages.
        """
        job = self._claim(service, ordinary_at_once)
        if job is None:
            return False
        try:
            with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
                self._attempt(self._handlers[job.stage], job)
        finally:
            self._running.pop(job, None)
        return True

    def lease_sweep(self, on_overrun: Callable[[Overrun], None]) -> Sweep:
        """Keeps the leases of running jobs alive, and fails the attempts that overrun."""
        return Sweep("leases", job_queue.LEASE.total_seconds() / 5, lambda: self._tend(on_overrun))

    def wind_down(self, grace_seconds: float) -> None:
        """Claim nothing more, wait for the running jobs, and hand back those that take longer."""
        ends_at = time.monotonic() + grace_seconds
        self._is_winding_down = True
        for claiming in self._claiming.values():
            with claiming:
                pass  # A claim that was under way is among the running jobs now.
        while self._running and time.monotonic() < ends_at:
            time.sleep(0.05)
        # With the database down, their leases lapse instead.
        with suppress(DatabaseUnavailableError):
            for job in self._running.copy():
                with self._writing() as db:
                    job_queue.retry(db, job, timedelta(0))

    def _claim(self, service: Service, ordinary_at_once: float) -> Job | None:
        with self._claiming[service]:
            running = {j: a for j, a in self._running.copy().items() if a.stage.service is service}
            has_room = sum(not a.stage.is_urgent for a in running.values()) < ordinary_at_once
            bulky = {a.stage.name for a in running.values() if a.stage.is_bulky}
            handlers = {
                name: handler
                for name, handler in self._handlers.items()
                if handler.stage.service is service and (has_room or handler.stage.is_urgent)
                if name not in bulky
            }
            # A job that kills its worker takes the others along. One retry at a time keeps it
            # from meeting the same ones again until their attempts are spent too.
            is_retrying = any(job.attempt > 1 for job in running)
            unready = {name: each.unready_regions() for name, each in handlers.items()}
            was_behind, self._passed_over[service] = self._passed_over[service], True
            if self._is_winding_down or not handlers:
                return None
            # A claim that a power cut undoes is made again.
            with self._writing(durable=False) as db:
                job = job_queue.claim_next(
                    db, service, list(handlers), retries=not is_retrying, unready_regions=unready
                )
            is_choosy = is_retrying or not has_room or any((bulky, *unready.values()))
            self._passed_over[service] = is_choosy or (was_behind and job is not None)
            if job:
                stage = handlers[job.stage].stage
                self._running[job] = _Attempt(stage, threading.current_thread(), time.monotonic())
            return job

    def _attempt(self, handler: Handler, job: Job) -> None:
        try:
            with STAGE_SECONDS.labels(job.stage).time(), deadline(handler.stage.waiting_seconds):
                finish = handler.work(job)
            with self._writing(durable=not isinstance(finish, Interim)) as db:
                if job_queue.finish(db, job):
                    finish(db)
            logger.debug("Stage finished.")
        except Exception:
            logger.exception("Attempt %d of %d failed.", job.attempt, job.max_attempts)
            with self._writing() as db:
                fail_attempt(db, job, self._on_given_up)

    def _tend(self, on_overrun: Callable[[Overrun], None]) -> None:
        for job, attempt in self._running.copy().items():
            if time.monotonic() - attempt.started < attempt.stage.deadline_seconds:
                with self._writing(durable=False) as db:
                    job_queue.renew_lease(db, job)
                continue
            with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
                logger.error("Attempt %d overran its deadline.", job.attempt)
            with self._writing() as db:
                fail_attempt(db, job, self._on_given_up)
            if self._running.pop(job, None):
                on_overrun(Overrun(attempt.stage.service, attempt.thread))

    @contextmanager
    def _writing(self, *, durable: bool = True) -> Iterator[Connection]:
        with own_deadline(_BOOKKEEPING_SECONDS), self._database.writing(durable=durable) as db:
            yield db
