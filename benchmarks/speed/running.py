"""The product as its users start it, and a client that chats with it."""

import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.speed.versions import Version
from omos.domain import Question
from scripts.local_servers import free_port

_API = "/api/v1"
_PROBE_SECONDS = 0.05
# One client stands in for a thousand.
_NO_RATE_LIMITS = {
    "OMOS_ADDRESS_REQUESTS_PER_MINUTE": "1000000",
    "OMOS_MESSAGES_PER_MINUTE": "1000000",
}


@dataclass(frozen=True, slots=True)
class Running:
    process: subprocess.Popen[bytes]
    client: httpx.Client
    started: float

    def age_seconds(self) -> float:
        return time.perf_counter() - self.started

    def processor_seconds(self) -> float:
        return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))

    def total(self, metric: str) -> float:
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        return sum(s.value for family in families for s in family.samples if s.name == metric)

    def megabytes(self) -> float:
        """Resident, with any processes that it has started. Shared pages count in each."""
        own = psutil.Process(self.process.pid)
        family = (own, *own.children(recursive=True))
        return float(sum(each.memory_info().rss for each in family) / 1e6)


@contextmanager
def running(
    version: Version, arguments: Sequence[str], settings: Mapping[str, str]
) -> Iterator[Running]:
    port = free_port()
    environment = version.environment({**_NO_RATE_LIMITS, **settings})
    started = time.perf_counter()
    with (
        TemporaryFile() as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        command = version.command(*arguments, "--port", str(port))
        process = subprocess.Popen(command, env=environment, stderr=log)
        try:
            while not _is_ready(client):
                if process.poll() is not None:
                    log.seek(0)
                    raise SystemExit(log.read().decode())
                time.sleep(_PROBE_SECONDS)
            yield Running(process, client, started)
        finally:
            process.terminate()
            process.wait()


def _is_ready(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/readyz").is_success
    return False


@dataclass(frozen=True, slots=True)
class Wait:
    accepted_seconds: float
    replied_seconds: float


class Chat:
    def __init__(self, client: httpx.Client, question: Question) -> None:
        self._client = client
        self._text = question.text
        start = {"region": question.region, "language": question.ui_language}
        reply = client.post(f"{_API}/conversations", json=start).raise_for_status()
        self._headers = {"Authorization": f"Bearer {reply.json()['token']}"}

    def send(self) -> None:
        path = f"{_API}/conversation/messages"
        self._client.post(path, json={"text": self._text}, headers=self._headers).raise_for_status()

    @contextmanager
    def _events(self) -> Iterator[Iterator[str]]:
        path = f"{_API}/conversation/events"
        with self._client.stream("GET", path, headers=self._headers) as stream:
            yield (line for line in stream.iter_lines() if line == "event: changed")

    def request_for_events(self) -> bytes:
        """For a bare socket, which costs the benchmark's own process nearly nothing."""
        authorization = f"Authorization: {self._headers['Authorization']}"
        lines = (f"GET {_API}/conversation/events HTTP/1.1", "Host: 127.0.0.1", authorization)
        return "\r\n".join((*lines, "", "")).encode()

    def ask(self) -> Wait:
        """As the chat page does it: send, and read on at each event."""
        with self._events() as changes:
            next(changes)
            started = time.perf_counter()
            self.send()
            accepted_seconds = time.perf_counter() - started
            for _ in changes:
                view = self._client.get(f"{_API}/conversation", headers=self._headers).json()
                if replies := [each["reply"] for each in view["messages"] if each["reply"]]:
                    if replies[0]["reason"] == "stage_failed":
                        break
                    return Wait(accepted_seconds, time.perf_counter() - started)
        raise SystemExit("A question failed, so its time would mean nothing.")
