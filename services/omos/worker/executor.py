"""Runs jobs, whatever wakes the worker: claim, work outside any transaction, finish."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from omos.chat.recovery import fail_attempt
from omos.logs import log_fields
from omos.metrics.serving import STAGE_SECONDS
from omos.store import jobs
from omos.store.database import Database
from omos.store.signals import Service
from omos.store.work import Handler, Job, Stage, Sweep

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

    def __init__(self, database: Database, handlers: Iterable[Handler]) -> None:
        self._database = database
        self._handlers = {handler.stage.name: handler for handler in handlers}
        self._running: dict[Job, _Attempt] = {}

    @property
    def services(self) -> set[Service]:
        return {handler.stage.service for handler in self._handlers.values()}

    def run_next(self, service: Service) -> bool:
        """Run the service's most pressing job; False if there is none."""
        with self._database.writing() as db:
            job = jobs.claim_next(db, service, list(self._handlers))
        if job is None:
            return False
        handler = self._handlers[job.stage]
        self._running[job] = _Attempt(handler.stage, threading.current_thread(), time.monotonic())
        try:
            with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
                self._attempt(handler, job)
        finally:
            self._running.pop(job, None)
        return True

    def lease_sweep(self, on_overrun: Callable[[Overrun], None]) -> Sweep:
        """Keeps the leases of running jobs alive, and fails the attempts that overrun."""
        return Sweep("leases", jobs.LEASE.total_seconds() / 5, lambda: self._tend(on_overrun))

    def _attempt(self, handler: Handler, job: Job) -> None:
        try:
            with STAGE_SECONDS.labels(job.stage).time():
                finish = handler.work(job)
            with self._database.writing() as db:
                if jobs.finish(db, job):
                    finish(db)
            logger.debug("Stage finished.")
        except Exception:
            logger.exception("Attempt %d of %d failed.", job.attempt, job.max_attempts)
            with self._database.writing() as db:
                fail_attempt(db, job)

    def _tend(self, on_overrun: Callable[[Overrun], None]) -> None:
        for job, attempt in self._running.copy().items():
            if time.monotonic() - attempt.started < attempt.stage.deadline_seconds:
                with self._database.writing() as db:
                    jobs.renew_lease(db, job)
                continue
            with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
                logger.error("Attempt %d overran its deadline.", job.attempt)
            with self._database.writing() as db:
                fail_attempt(db, job)
            if self._running.pop(job, None):
                on_overrun(Overrun(attempt.stage.service, attempt.thread))
