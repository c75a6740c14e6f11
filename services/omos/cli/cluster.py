"""`omos gateway`, `omos worker` and `omos setup-link`."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from omos.cli.exits import exit_at_once
from omos.cli.importing import importing
from omos.domain import InputError, OmosError
from omos.store.signals import Service

if TYPE_CHECKING:
    from socket import socket

    from omos.settings import Settings
    from omos.wiring.cluster import Cluster

Host = Annotated[str, Option(help="The address to listen on.")]
_OpenPort = Callable[[], AbstractContextManager["socket"]]


def gateway(
    host: Host = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Serve the chat and the inbox, for workers that run elsewhere."""
    with _member(host, port) as (settings, cluster, open_port):
        with importing():
            from omos.wiring.cluster_gateway import run_gateway

        run_gateway(settings, cluster, open_port)


def worker(
    service: Annotated[Service, Argument(help="Whose jobs to run.")],
    host: Host = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, help="For probes and metrics. 0 takes any free port.")
    ] = 8001,
    threads: Annotated[
        int | None,
        Option(min=1, max=25, help="Jobs at once. Default: 2; translator 4, letters 1."),
    ] = None,
) -> None:
    """Run the jobs of one service, for gateways that run elsewhere."""
    overran = False
    with _member(host, port) as (settings, cluster, open_port):
        with importing():
            from omos.jobs.thread_runner import THREADS
            from omos.wiring.cluster_worker import Worker

        this_worker = Worker(settings, cluster, service)
        with suppress(KeyboardInterrupt), open_port() as listener:
            this_worker.run(listener, threads or THREADS[service])
        overran = this_worker.has_overrun
    exit_at_once(1 if overran else 0)


def setup_link() -> None:
    """Print a link that creates the first account of the inbox."""
    from omos.gateway.app import SETUP_PATH
    from omos.settings import load_settings
    from omos.staff.accounts import issue_setup_token
    from omos.wiring.store import open_database

    settings = load_settings()
    with open_database(settings).writing() as db:
        token = issue_setup_token(db)
    if token is None:
        raise OmosError("There is an account already; an admin adds more in the inbox.")
    base = str(settings.public_url or "http://127.0.0.1:8000").rstrip("/")
    print(base + SETUP_PATH.format(token=token))


@contextmanager
def _member(host: str, port: int) -> Iterator[tuple["Settings", "Cluster", _OpenPort]]:
    if not all(map(find_spec, ("celery", "redis"))):
        raise InputError("Gateways and workers need Celery and Redis; install omos[cluster].")
    # A request to stop is no failure, whether it comes from a terminal or a supervisor.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        from omos.gateway.server import listen
        from omos.monitoring.logs import configure_logging
        from omos.settings import load_settings
        from omos.wiring.cluster import join_cluster
        from omos.wiring.heap import share_heaps

        share_heaps()
        settings = load_settings()
        configure_logging(settings.log_level)
        # A busy port is reported now. Left open, it would hold requests for the whole start,
        # which a load balancer takes to another gateway if they are refused.
        listen(host, port).close()
        with join_cluster(settings) as cluster:
            yield settings, cluster, partial(_open_port, host, port)


@contextmanager
def _open_port(host: str, port: int) -> Iterator["socket"]:
    from omos.gateway.server import address_of, listen

    with listen(host, port) as listener:
        logging.getLogger(__name__).info("Listening on %s.", address_of(listener))
        yield listener
