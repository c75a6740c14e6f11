"""Runs every service's jobs on threads of this process."""

import logging
import threading
from collections.abc import Iterable

from omos.jobs.executor import Executor, Overrun
from omos.jobs.sweeper import start_sweeps
from omos.jobs.work import Handler
from omos.store.database import DatabaseUnavailableError
from omos.store.signals import LocalDispatcher, Service

# Translators mostly wait for a remote service, and reading a page takes a whole core.
THREADS = dict.fromkeys(Service, 2) | {Service.TRANSLATOR: 4, Service.LETTERS: 1}
# Beside those, and for urgent stages alone: no search or backlog holds up the emergency check.
URGENT_THREADS = dict.fromkeys(Service, 0) | {Service.RETRIEVER: 1}

logger = logging.getLogger(__name__)


class ThreadRunner:
    def __init__(self, executor: Executor, dispatcher: LocalDispatcher) -> None:
        self._executor = executor
        self._dispatcher = dispatcher
        self._stopping = threading.Event()
        self._stopped = threading.Event()
        self._threads: dict[threading.Thread, Service] = {}

    def start(self) -> None:
        for service in Service:
            for _ in range(THREADS[service] + URGENT_THREADS[service]):
                self._add_thread(service)
        start_sweeps([self._executor.lease_sweep(self._replace)], self._stopped)

    def add(self, handlers: Iterable[Handler]) -> None:
        self._executor.add(handlers)
        self.wake()

    def wake(self) -> None:
        """Have every thread look again at the jobs that it has passed over."""
        for service in self._threads.copy().values():
            self._dispatcher.wake(service)

    def stop(self, grace_seconds: float = 5) -> None:
        """Let running jobs finish for a while. Those that do not are resumed at the next start."""
        self._stopping.set()
        self._executor.wind_down(grace_seconds)
        self._stopped.set()
        self.wake()

    def _add_thread(self, service: Service) -> None:
        thread = threading.Thread(target=self._work, args=(service,), name=service, daemon=True)
        self._threads[thread] = service
        thread.start()

    def _replace(self, overrun: Overrun) -> None:
        # Exiting would take the chat down too. The stuck thread ends if it ever returns.
        del self._threads[overrun.thread]
        self._add_thread(overrun.service)

    def _work(self, service: Service) -> None:
        while not self._stopping.is_set() and threading.current_thread() in self._threads:
            try:
                has_run = self._executor.run_next(service, THREADS[service])
                if not (has_run and self._executor.has_passed_over(service)):
                    self._dispatcher.wait(service)
            except DatabaseUnavailableError as error:
                logger.warning("%s Its jobs wait.", error)
                self._stopping.wait(1)
            except Exception:
                logger.exception("A worker could not reach its jobs and will try again.")
                self._stopping.wait(1)
