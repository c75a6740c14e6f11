"""The whole product in one process."""

import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Protocol

from omos.answering.ports import Candidate, Stages
from omos.chat.arrivals import OverloadedError
from omos.chat.failed_questions import conclude_given_up
from omos.chat.handlers import Triaging
from omos.chat.letter_jobs import reading_handler
from omos.chat.letter_translation import letter_translation_handler
from omos.domain import Guide
from omos.gateway.app import create_app
from omos.gateway.backend import Backend
from omos.gateway.server import Server
from omos.jobs.executor import Executor
from omos.jobs.recovery import recover_jobs
from omos.jobs.sweeper import start_sweeps
from omos.jobs.thread_runner import ThreadRunner
from omos.settings import Settings
from omos.store.signals import LocalDispatcher
from omos.translator.ports import Translator
from omos.wiring.guides import index_library, library_sweeps, open_own_library
from omos.wiring.jobs import Duties, build_handlers, triage_handlers
from omos.wiring.monitoring import metrics_access
from omos.wiring.notifications import build_notifiers
from omos.wiring.start_up import take_up
from omos.wiring.store import open_database, with_retention
from omos.wiring.sweeps import build_sweeps


class SearchingStages(Stages, Protocol):
    def search(self, region: str, text: str) -> tuple[Candidate, ...]: ...

    def replace_guide(self, guide: Guide) -> None: ...


# Loads the models, and returns the stages with what else they have to do. It hands over triage
# as soon as that can run.
Load = Callable[[Callable[[Triaging], object]], tuple[SearchingStages, Duties]]


class Product:
    """Accepts messages from the start, and answers them once the models are loaded."""

    def __init__(
        self,
        settings: Settings,
        guides: Mapping[str, Guide],
        translator: Translator,
        *,
        all_stored: bool = False,
    ) -> None:
        dispatcher = LocalDispatcher()
        self._ready = threading.Event()
        self._stages: SearchingStages | None = None
        self._failure: Exception | None = None
        self._cleanup = ExitStack()
        database = open_database(settings, dispatcher)
        settings = with_retention(settings, database)
        self._library = open_own_library(settings, database, guides, all_stored=all_stored)
        self.backend = Backend(
            settings=settings,
            database=database,
            guides=self._library,
            translator=translator,
            search=self._search,
            can_answer=self._ready.is_set,
            indexed_percent=self._indexed_percent,
            metrics_access=metrics_access(settings, in_one_process=True),
        )
        # Staff hear of an emergency whether or not a model ever loads.
        executor = Executor(database, build_notifiers(database), conclude_given_up)
        self._runner = ThreadRunner(executor, dispatcher)
        app = create_app(self.backend)
        self._server = Server(app, self.backend.closing)

    def run(self, listener: socket.socket, load: Load, on_ready: Callable[[], object]) -> None:
        """Serve until a signal or `stop`. If loading fails, stop and raise its fault."""
        backend = self.backend
        with self._cleanup:
            self._cleanup.callback(backend.database.engine.dispose)
            # The last process died with these leases, so there is no need to wait for them.
            recover_jobs(backend.database, conclude_given_up, ignore_leases=True)
            start_sweeps(build_sweeps(backend.settings, backend.database), backend.closing)
            start_sweeps(library_sweeps(backend.settings, self._library), backend.closing)
            self._runner.start()
            self._cleanup.callback(self._runner.stop)
            self._cleanup.callback(backend.closing.set)
            threading.Thread(target=self._load, args=(load, on_ready), daemon=True).start()
            self._server.run([listener])
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._server.should_exit = True

    def _load(self, load: Load, on_ready: Callable[[], object]) -> None:
        database, settings = self.backend.database, self.backend.settings
        try:
            stages, own = load(
                lambda triage: self._runner.add(triage_handlers(database, triage, settings))
            )
            if self.backend.closing.is_set():
                return
            duties = index_library(self._library, stages.replace_guide) + own
            handlers = [
                *build_handlers(database, stages, settings),
                reading_handler(database),
                letter_translation_handler(database, self.backend.translator),
            ]
            duties += Duties(handlers, [], preparations=(self._library.refresh,))
            take_up(duties, self._runner.add, self.backend.closing)
        except Exception as error:
            self._failure = error
            self.stop()
            return
        self._stages = stages
        while not duties.is_ready():
            if self.backend.closing.wait(0.05):
                return
        self._ready.set()
        on_ready()

    def _indexed_percent(self, region: str) -> int:
        return self._library.indexing_percents.get(region, 100) if self._stages else 0

    def _search(self, region: str, text: str) -> tuple[Candidate, ...]:
        if self._stages is None:
            raise OverloadedError("The guide is still being indexed; try again shortly.")
        return self._stages.search(region, text)
