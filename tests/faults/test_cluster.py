"""What the processes of a cluster do together, beyond surviving."""

import base64
import json
import threading
import time
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from omos.chat.search_job import search_by_job
from omos.chat.translation_jobs import TranslatorByJob
from omos.domain import Guide
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.settings import Settings
from omos.wiring.cluster import join_cluster
from tests.faults.outages import await_tasks_through_redis, frozen, metric, stopped
from tests.support.chat import API, Newcomer, eventually
from tests.support.stages import ANSWER, ANSWERED, GREETING, GUIDES, PLAIN_EMERGENCY, REGION


@contextmanager
def commands_to(redis):
    seen, is_watching = [], threading.Event()

    def watch():
        with redis.client().monitor() as monitor:
            is_watching.set()
            while (command := monitor.next_command()["command"]) != "ECHO enough":
                seen.append(command)

    watcher = threading.Thread(target=watch)
    watcher.start()
    is_watching.wait()
    try:
        yield seen
    finally:
        redis.client().echo("enough")
        watcher.join()


def test_redis_carries_ids_and_one_of_them_follows_the_message_through_the_logs(cluster):
    newcomer = Newcomer.start(cluster.client)
    with commands_to(cluster.redis) as commands:
        newcomer.send(ANSWERED)
        eventually(newcomer.replies)

    pushes = [command.split(" ", 2)[1:] for command in commands if command.startswith("LPUSH")]
    assert {"omos.translator", "omos.retriever", "omos.reader"} <= {queue for queue, _ in pushes}
    for _, task in pushes:
        body = task.split('"body": "')[1].split('"')[0]
        arguments, keywords, _ = json.loads(base64.b64decode(body))
        assert keywords == {}
        assert [type(argument) for argument in arguments] in ([], [int])
    assert not any("Kaution" in command for command in commands)

    def last(process, event):
        lines = map(json.loads, process.log.read_text().splitlines())
        return [line for line in lines if line["event"] == event][-1:]

    (accepted,) = last(cluster.gateways[0], "Message accepted.")
    (recorded,) = eventually(lambda: last(cluster.workers["translator"][0], "Outcome recorded."))
    assert recorded["message_id"] == accepted["message_id"]
    # A task of Celery's ran it, not the polling that stands in for them.
    assert "sweep" not in recorded


def test_gateways_and_the_handoff_worker_never_load_torch(cluster):
    for process in (*cluster.gateways, *cluster.workers["handoff"]):
        libraries = Path(f"/proc/{process.popen.pid}/maps").read_text()
        assert "psycopg" in libraries
        assert "libtorch" not in libraries


@pytest.mark.parametrize("outage", [nullcontext, stopped, frozen])
def test_a_message_to_one_gateway_wakes_a_stream_on_the_other(cluster, outage):
    first, second = (gateway.client for gateway in cluster.gateways)
    newcomer = Newcomer.start(first)
    with second.stream("GET", f"{API}/conversation/events", headers=newcomer.headers) as stream:
        lines = filter(None, stream.iter_lines())
        assert [next(lines), next(lines)] == ["event: changed", "data: {}"]
        with outage(cluster.redis):
            newcomer.send(PLAIN_EMERGENCY)
            assert next(lines) == "event: changed"
    await_tasks_through_redis(cluster)


def test_a_rate_limit_holds_across_gateways(cluster):
    token = Newcomer.start(cluster.client).token
    devices = [Newcomer(gateway.client, token) for gateway in cluster.gateways]

    statuses = [devices[number % 2].send(GREETING).status_code for number in range(22)]

    assert statuses == [202] * 20 + [429] * 2
    eventually(lambda: not devices[0].read()["answering"])


def test_a_new_guide_is_served_everywhere_while_one_retriever_still_indexes_it(cluster):
    (page,) = GUIDES[REGION].pages.values()
    page = replace(page, region="neustadt", path="/neustadt/de/miete/")
    slow = cluster.workers["retriever"][0]
    failures = metric([slow], "omos_failed_attempts_total")

    with cluster.control(f"hold-index-{slow.popen.pid}"):
        with cluster.database.writing() as db:
            store_guide(db, pack(Guide("neustadt", {page.path: page})), Source.FILES)
        # Each process looks for new guides once a second.
        time.sleep(2)
        for client in [gateway.client for gateway in cluster.gateways] * 3:
            eventually(lambda client=client: client.get(f"{API}/regions/neustadt").is_success)
            newcomer = Newcomer.start(client, "neustadt")
            newcomer.send(ANSWERED)
            (reply,) = eventually(newcomer.replies)
            assert page.path in json.dumps(reply)

    assert metric([slow], "omos_failed_attempts_total") == failures


def test_a_process_without_models_searches_and_translates_through_the_workers(cluster):
    settings = Settings(database_url=cluster.postgres.url, redis_url=cluster.redis.url)
    with join_cluster(settings) as member:
        translator = TranslatorByJob(member.database, wait_seconds=60)

        (found,) = search_by_job(member.database, REGION, "Kaution")
        message = translator.translate_message(ANSWER, "de", "en")
        lines = translator.translate_guide([ANSWER], "de", "en")
        with cluster.control("hold-translator"):
            too_late = replace(translator, wait_seconds=0.1).translate_message(ANSWER, "de", "en")

    assert found.page.title == "Miete"
    assert [message] == lines == ["The deposit may be three months' rent at most."]
    assert too_late is None


def test_a_gateway_hands_off_what_no_worker_finishes(cluster):
    gateway = cluster.gateways[1]
    gateway.restart(OMOS_QUESTION_DEADLINE_SECONDS="1")
    try:
        with cluster.control("hold-retriever"):
            newcomer = Newcomer.start(cluster.client)
            newcomer.send(ANSWERED)
            (reply,) = eventually(newcomer.replies)
    finally:
        gateway.restart()

    assert reply["reply"]["reason"] == "stage_failed"
    assert newcomer.read()["handoff"]["state"] == "waiting"
