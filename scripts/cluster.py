"""`make cluster`: a gateway and the five workers as local processes, on throwaway servers.

The arguments go to `omos guide sync`; without any, the sample guide is served.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from omos.store.signals import Service
from scripts.local_servers import LocalPostgres, LocalRedis, ServerError, bound_to_us, free_port

_OMOS = str(Path(sys.executable).with_name("omos"))
_SERVER_SETTINGS = ("OMOS_DATABASE_URL", "OMOS_REDIS_URL")

Processes = Mapping[str, subprocess.Popen[bytes]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="the gateway's port")
    options, guide_arguments = parser.parse_known_args()
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _run(options.port, guide_arguments or ["--sample"])
    except ServerError as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


def _run(port: int, guide_arguments: list[str]) -> None:
    with ExitStack() as stack:
        os.environ["OMOS_DATABASE_URL"] = stack.enter_context(LocalPostgres()).url
        os.environ["OMOS_REDIS_URL"] = stack.enter_context(LocalRedis()).url
        url = os.environ.setdefault("OMOS_PUBLIC_URL", f"http://127.0.0.1:{port}")
        subprocess.run([_OMOS, "guide", "sync", *guide_arguments], check=True)
        link = subprocess.check_output([_OMOS, "setup-link"], text=True).strip()

        ports = {"gateway": port} | {f"worker {service}": free_port() for service in Service}
        processes = stack.enter_context(_started(ports))
        while not (all(map(_is_ready, ports.values())) and _offers_a_guide(port)):
            _watch(processes)
        lines = [
            *(f"omos {name}: http://127.0.0.1:{ports[name]}/metrics" for name in ports),
            "To run other commands against this cluster:",
            *(f"  export {name}={os.environ[name]}" for name in _SERVER_SETTINGS),
            f"Chat:  {url}",
            f"Create the first account (works once): {link}",
            "Ready. Ctrl+C stops everything and deletes the data.",
        ]
        print("\n".join(lines), flush=True)
        while True:
            _watch(processes)


@contextmanager
def _started(ports: Mapping[str, int]) -> Iterator[Processes]:
    processes = {
        # In sessions of their own, so that Ctrl+C reaches each of them once, from here.
        name: subprocess.Popen(
            bound_to_us([_OMOS, *name.split(), "--port", str(port)]), start_new_session=True
        )
        for name, port in ports.items()
    }
    try:
        yield processes
    finally:
        # A second Ctrl+C would leave them running.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.wait()


def _watch(processes: Processes) -> None:
    time.sleep(0.5)
    for name, process in processes.items():
        if process.poll() is not None:
            raise ServerError(f"`omos {name}` has ended, and the cluster with it; see above.")


def _is_ready(port: int) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False).is_success
    return False


def _offers_a_guide(port: int) -> bool:
    """A gateway learns a moment later that the retriever has indexed it."""
    return bool(httpx.get(f"http://127.0.0.1:{port}/api/v1/regions", trust_env=False).json())


if __name__ == "__main__":
    main()
