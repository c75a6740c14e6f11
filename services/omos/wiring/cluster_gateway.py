"""A gateway whose workers run elsewhere."""

import socket
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from omos.chat.search_job import search_by_job
from omos.chat.translation_jobs import TranslatorByJob
from omos.gateway.app import create_app
from omos.gateway.backend import Backend
from omos.gateway.server import Server
from omos.jobs.sweeper import start_sweeps
from omos.language.statistics import keep_statistics_in
from omos.settings import Settings
from omos.wiring.cluster import Cluster
from omos.wiring.guides import library_sweeps, open_library
from omos.wiring.monitoring import metrics_access
from omos.wiring.store import with_retention
from omos.wiring.sweeps import build_sweeps

# The translator may spend a time-out on each of two back ends, and the job may wait in line.
_TRANSLATION_TIMEOUTS = 2.5


def run_gateway(
    settings: Settings,
    cluster: Cluster,
    open_port: Callable[[], AbstractContextManager[socket.socket]],
) -> None:
    """Serve until a signal. The port is opened last, when requests can be answered."""
    keep_statistics_in(settings.cache_dir)
    database = cluster.database
    settings = with_retention(settings, database)
    library = open_library(settings, database)
    wait_seconds = _TRANSLATION_TIMEOUTS * settings.translation_timeout_seconds
    backend = Backend(
        settings=settings,
        database=database,
        guides=library,
        translator=TranslatorByJob(database, wait_seconds),
        search=partial(search_by_job, database),
        # Even with no worker alive, a message gets the emergency numbers or a counselor.
        can_answer=lambda: True,
        indexed_percent=lambda region: library.indexing_percents.get(region, 100),
        metrics_access=metrics_access(settings),
    )
    sweeps = [
        *build_sweeps(settings, database),
        *library_sweeps(settings, library),
        *cluster.changes.listening_sweeps(backend.closing),
    ]
    start_sweeps(sweeps, backend.closing)
    server = Server(create_app(backend), backend.closing)
    with open_port() as listener:
        server.run([listener])
