"""The running product: overhead, load and memory, in one process and as a cluster."""

import resource
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from pydantic import SecretStr
from sqlalchemy import select

from benchmarks.speed.running import Chat, Running, running
from benchmarks.speed.versions import BASELINE, Version, baseline, current
from benchmarks.speed.workload import LANGUAGES, REGION, Row, Workload, against
from omos.domain import Question
from omos.needs.catalogue import catalogue
from omos.progress import track
from omos.settings import load_settings
from omos.store.signals import Service
from omos.store.tables.answer_sheets import sheets
from omos.wiring.guides import opened_database
from scripts.local_servers import LocalPostgres, LocalRedis

_CONNECTED_CHATS = 1_000
_BACKLOG = 800
_PROBES = 100
# Longer than a server takes to notice that a stored answer sheet is out of date.
_SWEEP_SECONDS = 15
# A whole round is sent at once, and its end must not be handed off unread.
_NO_DEADLINE = {"OMOS_QUESTION_DEADLINE_SECONDS": "3600"}


@dataclass(frozen=True, slots=True, kw_only=True)
class _Costs:
    """The seconds are means over the questions."""

    # All that the client waits for and that is not a stage's own work.
    overhead_seconds: float
    processor_seconds: float
    megabytes: Mapping[str, float]


def serve(workload: Workload) -> list[str]:
    return ["serve", "--pages", str(workload.exports / REGION)]


@contextmanager
def prepared(version: Version, workload: Workload) -> Iterator[Version]:
    """With a copy of a database that holds the index and, if the clock counts, the answer sheet."""
    with running(version, serve(workload), {}):
        if version is current() and not workload.is_busy:
            _await_sheet(data_dir=version.data_dir)
    with TemporaryDirectory() as folder:
        yield replace(version, data_dir=shutil.copytree(version.data_dir, Path(folder, "data")))


def _await_sheet(**settings: object) -> None:
    query = select(sheets.c.needs_done).where(sheets.c.region == REGION)
    with opened_database(load_settings(**settings)) as database:
        done = None
        while done != len(catalogue()):
            time.sleep(_SWEEP_SECONDS)
            with database.reading() as db:
                done = db.scalar(query)


def measure_process(workload: Workload) -> list[Row]:
    questions = _german_questions(workload)
    costs, under_load = [], []
    for version in (current(), baseline()):
        with prepared(version, workload) as copy, running(copy, serve(workload), {}) as server:
            costs.append(_costs({"serve": server}, questions))
            if version is current() and not workload.is_busy:
                under_load.append(_acceptance(server, questions))
    return [*_compared(workload, *costs, goal_megabytes=600), *under_load]


def measure_cluster(workload: Workload) -> list[Row]:
    ours, theirs = (_cluster_costs(version, workload) for version in (current(), baseline()))
    each = ", ".join(f"{name} {size:.0f}" for name, size in ours.megabytes.items())
    return [*_compared(workload, ours, theirs, goal_megabytes=1400), Row("Of which", each, "")]


def _cluster_costs(version: Version, workload: Workload) -> _Costs:
    with LocalPostgres() as postgres, LocalRedis() as redis, ExitStack() as stack:
        settings = {"OMOS_DATABASE_URL": postgres.url, "OMOS_REDIS_URL": redis.url}
        sync = version.command("guide", "sync", "--pages", str(workload.exports / REGION))
        subprocess.run(sync, env=version.environment(settings), check=True)
        # The baseline reads no letters.
        services = [each for each in Service if version is current() or each is not Service.LETTERS]
        commands = {"gateway": ["gateway"]} | {str(name): ["worker", name] for name in services}
        processes = {
            name: stack.enter_context(running(version, command, settings))
            for name, command in commands.items()
        }
        if version is current() and not workload.is_busy:
            _await_sheet(database_url=SecretStr(postgres.url))
        return _costs(processes, _german_questions(workload))


def _german_questions(workload: Workload) -> list[Question]:
    return workload.sample(workload.questions("de", REGION), 100, short=10)


def _costs(processes: Mapping[str, Running], questions: Sequence[Question]) -> _Costs:
    """The first process is the one that is asked."""

    def totals() -> tuple[float, float]:
        working = sum(each.total("omos_stage_seconds_sum") for each in processes.values())
        return working, sum(each.processor_seconds() for each in processes.values())

    client = next(iter(processes.values())).client
    Chat(client, questions[0]).ask()
    before = totals()
    waited = sum(Chat(client, each).ask().replied_seconds for each in track(questions, "Asking"))
    working, processor = (now - then for now, then in zip(totals(), before, strict=True))
    return _Costs(
        overhead_seconds=(waited - working) / len(questions),
        processor_seconds=processor / len(questions),
        megabytes={name: process.megabytes() for name, process in processes.items()},
    )


def _compared(workload: Workload, *both: _Costs, goal_megabytes: int) -> list[Row]:
    def share(what: str, seconds: Sequence[float], goal: str = "") -> Row:
        ratio = f"{seconds[0] / seconds[1]:.2f} of it"
        return Row(f"{what}, against {BASELINE}", against(*seconds), ratio, goal)

    ours, theirs = (sum(each.megabytes.values()) for each in both)
    times = [
        share("Queues, database and HTTP", [each.overhead_seconds for each in both], "0.5"),
        share("Processor time a question", [each.processor_seconds for each in both]),
    ]
    return [
        *([] if workload.is_busy else times),
        Row(
            f"Memory, against {BASELINE}",
            f"{ours:.0f} MB against {theirs:.0f} MB",
            f"{ours / theirs:.2f} of it",
            f"{goal_megabytes} MB",
        ),
    ]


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
            started = time.perf_counter()
            chat.send()
            loaded.append(time.perf_counter() - started)
        if not server.total("omos_queue_depth"):
            raise SystemExit("The readers were not saturated; raise the backlog.")
    busy, calm = (quantiles(times, n=20)[-1] for times in (loaded, idle))
    what = "Accepting a message under load, 95th percentile"
    return Row(what, against(busy, calm), f"{busy / calm:.1f} times", "5")


def measure_memory(workload: Workload) -> list[Row]:
    """The first round holds every question once, so that later growth would be a leak."""
    questions = [each for language in LANGUAGES for each in workload.questions(language, REGION)]
    questions = workload.sample(questions, len(questions), short=25)
    total = workload.count(2_000, short=50)
    asked = islice(cycle(questions), total)
    sizes = []
    with (
        prepared(current(), workload) as version,
        running(version, serve(workload), _NO_DEADLINE) as server,
    ):
        for _ in track(range(0, total, len(questions)), "Asking in rounds"):
            for question in islice(asked, len(questions)):
                Chat(server.client, question).send()
            while server.total("omos_queue_depth"):
                time.sleep(1)
            sizes.append(server.megabytes())
        if server.total("omos_failed_attempts_total"):
            raise SystemExit("A question failed, so the memory used would mean nothing.")
    growth = f"{sizes[0]:.0f} MB after {len(questions)}, {sizes[-1]:.0f} MB after {total}"
    return [Row("Memory over the questions", growth, f"at most {max(sizes):.0f} MB", "600 MB")]
