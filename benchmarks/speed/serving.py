"""The running product: start, overhead, load and memory, in one process and as a cluster."""

import os
import resource
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.speed.running import OMOS, Chat, Running, running
from benchmarks.speed.workload import LANGUAGES, REGION, Row, Workload, against, duration, seconds
from omos.domain import Question
from omos.progress import track
from omos.store.signals import Service
from scripts.local_servers import LocalPostgres, LocalRedis

_CONNECTED_CHATS = 1_000
_BACKLOG = 300
_PROBES = 100
_QUESTIONS = 2_000
_PROCESSOR_SECONDS = "process_cpu_seconds_total"
# A whole round is sent at once, and its end must not be handed off unread.
_NO_DEADLINE = {"OMOS_QUESTION_DEADLINE_SECONDS": "3600"}


def measure_process(workload: Workload) -> list[Row]:
    german = workload.questions("de", REGION)
    with TemporaryDirectory() as folder:
        settings = {"OMOS_CACHE_DIR": f"{folder}/cache", "OMOS_DATA_DIR": f"{folder}/data"}
        with running(_serve(workload), settings) as first:
            first_seconds = first.start_seconds
        with running(_serve(workload), settings) as server:
            starts = server.start_seconds, first_seconds
            before = server.total(_PROCESSOR_SECONDS)
            overhead = _overhead(server, [server], german)
            cost = (server.total(_PROCESSOR_SECONDS) - before) / (len(german) + 1)
            return [
                Row("A restart", against(*starts), f"{starts[0] / starts[1]:.2f} times", "0.2"),
                overhead,
                Row(
                    "Processor time a question", duration(cost), f"{60 / cost:.0f} a minute a core"
                ),
                _acceptance(server, german),
            ]


def measure_cluster(workload: Workload) -> list[Row]:
    with LocalPostgres() as postgres, LocalRedis() as redis, ExitStack() as stack:
        settings = {"OMOS_DATABASE_URL": postgres.url, "OMOS_REDIS_URL": redis.url}
        sync = [OMOS, "guide", "sync", "--pages", str(workload.exports / REGION)]
        subprocess.run(sync, env=os.environ | settings, check=True)
        gateway = stack.enter_context(running(["gateway"], settings))
        workers = [stack.enter_context(running(["worker", name], settings)) for name in Service]
        overhead = _overhead(gateway, workers, workload.questions("de", REGION))
        sizes = zip(("gateway", *Service), (gateway, *workers), strict=True)
        memory = {name: process.megabytes() for name, process in sizes}
    each = ", ".join(f"{name} {size:.0f}" for name, size in memory.items())
    return [overhead, Row("Memory", each, f"{sum(memory.values()):.0f} MB")]


def _overhead(gateway: Running, workers: Sequence[Running], questions: Sequence[Question]) -> Row:
    """All that the client waits for and that is not a stage's own work."""

    def working_seconds() -> float:
        return sum(worker.total("omos_stage_seconds_sum") for worker in workers)

    Chat(gateway.client, questions[0]).ask()
    before = working_seconds()
    waited = sum(Chat(gateway.client, q).ask().replied_seconds for q in track(questions, "Asking"))
    lost = waited - (working_seconds() - before)
    means = f"{duration(lost / len(questions))} of {duration(waited / len(questions))}"
    return Row("Queues, database and HTTP", means, f"{lost / waited:.0%}", "15%")


def _acceptance(server: Running, questions: Sequence[Question]) -> Row:
    def chats(count: int) -> list[Chat]:
        return [Chat(server.client, each) for each in islice(cycle(questions), count)]

    idle = [chat.ask().accepted_seconds for chat in track(chats(_PROBES), "Accepting when idle")]

    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    for process in (0, server.process.pid):
        resource.prlimit(process, resource.RLIMIT_NOFILE, (most_files, most_files))
    connected = chats(_CONNECTED_CHATS)
    with ExitStack() as stack:
        for chat in connected:
            address = ("127.0.0.1", server.client.base_url.port or 80)
            stream = stack.enter_context(socket.create_connection(address))
            stream.sendall(chat.request_for_events())
            stream.recv(1)
        for chat in connected[:_BACKLOG]:
            chat.send()
        loaded = []
        for chat in connected[_BACKLOG : _BACKLOG + _PROBES]:
            time.sleep(0.1)
            loaded.append(seconds(chat.send))
        if not server.total("omos_queue_depth"):
            raise SystemExit("The readers were not saturated; raise the backlog.")
    busy, calm = (quantiles(times, n=20)[-1] for times in (loaded, idle))
    what = "Accepting a message under load, 95th percentile"
    return Row(what, against(busy, calm), f"{busy / calm:.1f} times", "5")


def measure_memory(workload: Workload) -> list[Row]:
    """The first round holds every question once, so that later growth would be a leak."""
    questions = [each for language in LANGUAGES for each in workload.questions(language, REGION)]
    asked = islice(cycle(questions), _QUESTIONS)
    sizes = []
    with (
        TemporaryDirectory() as folder,
        running(_serve(workload), {"OMOS_DATA_DIR": folder, **_NO_DEADLINE}) as server,
    ):
        for _ in track(range(0, _QUESTIONS, len(questions)), "Asking in rounds"):
            for question in islice(asked, len(questions)):
                Chat(server.client, question).send()
            while server.total("omos_queue_depth"):
                time.sleep(1)
            sizes.append(server.megabytes())
        if server.total("omos_failed_attempts_total"):
            raise SystemExit("A question failed, so the memory used would mean nothing.")
    growth = f"{sizes[0]:.0f} MB after {len(questions)}, {sizes[-1]:.0f} MB after {_QUESTIONS}"
    return [Row("Memory over the questions", growth, f"at most {max(sizes):.0f} MB", "1500")]


def _serve(workload: Workload) -> list[str]:
    return ["serve", "--pages", str(workload.exports / REGION)]
