"""Runs every service's jobs on threads of this process."""

import logging
import threading
import time

from omos.jobs.executor import Executor, Overrun
from omos.jobs.sweeper import start_sweeps
from omos.store.signals import LocalDispatcher, Service

# Translators mostly wait for a remote service. The second retriever keeps triage moving.
THREADS = {Service.TRANSLATOR: 4, Service.RETRIEVER: 2, Service.READER: 2, Service.HANDOFF: 2}

logger = logging.getLogger(__name__)


class ThreadRunner:
    def __init__(self, executor: Executor, dispatcher: LocalDispatcher) -> None:
        self._executor = executor
        self._dispatcher = dispatcher
        self._stopping = threading.Event()
        self._threads: dict[threading.Thread, Service] = {}

    def start(self) -> None:
        for service in self._executor.services:
            for _ in range(THREADS[service]):
                self._add_thread(service)
        start_sweeps([self._executor.lease_sweep(self._replace)], self._stopping)

    def stop(self, grace_seconds: float = 5) -> None:
        """Let running jobs finish for a while. Those that do not are resumed at the next start."""
        self._stopping.set()
        threads = self._threads.copy()
        for service in threads.values():
            self._dispatcher.wake(service)
        deadline = time.monotonic() + grace_seconds
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))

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
                if not self._executor.run_next(service):
                    self._dispatcher.wait(service)
            except Exception:
                logger.exception("A worker could not reach its jobs and will try again.")
                self._stopping.wait(1)
