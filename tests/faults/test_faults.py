"""Each test breaks one thing while messages flow. `verify` checks the promises in traffic.py."""

import json
import time
from urllib.parse import urlsplit

import pytest
from sqlalchemy import func, select

from omos.counselor_handoff import desk
from omos.jobs.thread_runner import THREADS
from omos.store.signals import Service
from omos.store.tables.cases import cases
from omos.store.tables.conversations import outcomes
from omos.store.tables.jobs import jobs
from tests.faults.extent import HAS_REAL_MODELS, MESSAGES
from tests.faults.outages import await_tasks_through_redis, frozen, metric, stopped
from tests.faults.traffic import IN_ENGLISH
from tests.support.chat import add_account, eventually
from tests.support.scripted_cluster import POISON
from tests.support.stages import ANSWER, ANSWERED, GREETING, PLAIN_EMERGENCY, UNANSWERED


def count(cluster, table, *conditions):
    with cluster.database.reading() as db:
        return db.scalar(select(func.count()).select_from(table).where(*conditions))


def running_jobs(cluster, service):
    return count(cluster, jobs, jobs.c.service == service, jobs.c.state == "running")


def start_again(processes):
    for process in processes:
        process.start()
    for process in processes:
        process.await_ready()


@pytest.mark.parametrize("service", list(map(str, Service)))
def test_a_worker_is_killed_in_the_middle_of_a_job(cluster, verify, webhook, service):
    with cluster.control(f"hold-{service}"):
        eventually(lambda: running_jobs(cluster, service) >= min(2, THREADS[service]))
        for worker in cluster.workers[service]:
            worker.kill()
    start_again(cluster.workers[service])

    verify()
    with cluster.database.reading() as db:
        case_ids = set(db.scalars(select(cases.c.id)))
    assert case_ids == {request.json()["case"] for request in webhook.requests}


def test_a_gateway_is_killed(cluster, traffic, verify):
    cluster.gateways[0].kill()
    traffic.flow()
    start_again(cluster.gateways[:1])

    verify()
    assert traffic.gateway.refusals["no connection"]


@pytest.mark.parametrize("outage", [stopped, frozen])
def test_without_redis_messages_are_accepted_and_answered(cluster, traffic, verify, outage):
    with outage(cluster.redis):
        chat = traffic.new_chat()
        chat.send(ANSWERED)
        eventually(lambda: chat.newcomer.outcomes() == ["answer"])
        eventually(lambda: metric(cluster.processes, "omos_redis_up") == 0)
        for process in cluster.processes:
            assert process.client.get("/healthz").is_success
            assert process.client.get("/readyz").is_success

    verify()
    assert set(traffic.gateway.refusals) <= {"overloaded"}
    await_tasks_through_redis(cluster)


def test_redis_is_flushed_with_tasks_in_it(cluster, traffic, verify):
    redis = cluster.redis.client()
    with cluster.control("hold-retriever"):
        eventually(lambda: redis.llen("omos.retriever"))
        redis.flushall()
    for _ in range(3):
        traffic.flow(3)
        redis.flushall()

    verify()
    await_tasks_through_redis(cluster)


def test_without_postgresql_people_are_told_to_wait_and_given_the_numbers(cluster, traffic, verify):
    with cluster.control("hold-reader"):
        eventually(lambda: running_jobs(cluster, "reader"))
        cluster.postgres.stop()
    try:
        eventually(lambda: traffic.gateway.refusals["database_unavailable"] >= 6)
        for process in cluster.processes:
            assert process.client.get("/readyz").status_code == 503
            assert process.client.get("/healthz").is_success
    finally:
        cluster.postgres.start()

    verify()


@pytest.mark.skipif(not MESSAGES, reason="tests/gateway/test_outages.py has the short form")
def test_with_postgresql_frozen_the_numbers_come_within_five_seconds(cluster, traffic, verify):
    with cluster.control("hold-reader"):
        eventually(lambda: running_jobs(cluster, "reader"))
        traffic.gateway.slowest_seconds = 0
        cluster.postgres.freeze()
    try:
        # Longer than a lease, and than the deadline of triage.
        time.sleep(40)
        slowest_seconds = traffic.gateway.slowest_seconds
    finally:
        cluster.postgres.thaw()

    verify()
    assert traffic.gateway.refusals["database_unavailable"] >= 6
    assert slowest_seconds <= 5


def test_the_translation_service_hangs(cluster, traffic, verify, translation_service):
    def time_outs():
        translators = cluster.workers["translator"]
        return metric(translators, "omos_translation_errors_total", reason="timeout")

    before = time_outs()
    translation_service.working.clear()
    try:
        chat = traffic.new_chat()
        chat.send(IN_ENGLISH)
        (reply,) = eventually(chat.newcomer.replies)
    finally:
        translation_service.working.set()

    verify()
    assert time_outs() > before
    quoted = [quote["original"] for quote in reply["reply"]["quotes"]]
    assert "deposit" in str(quoted) if HAS_REAL_MODELS else quoted == [ANSWER]


def test_a_worker_whose_job_hangs_exits(cluster, verify):
    (translator,) = cluster.workers["translator"]
    translator.restart(DEADLINE_SECONDS="3")
    with cluster.control("hold-translator"):
        assert translator.popen.wait(120) == 1
    translator.restart()

    verify()


def test_a_job_that_kills_its_worker_every_time_harms_no_other(cluster, traffic, verify):
    chat = traffic.new_chat()
    for text in (POISON, GREETING, ANSWERED):
        chat.send(text)
    deaths = []

    def supervise():
        for reader in cluster.workers["reader"]:
            if reader.has_ended:
                deaths.append(reader.name)
                reader.start()
        return len(deaths) == 3

    eventually(supervise, 300)
    for reader in cluster.workers["reader"]:
        reader.await_ready()

    verify()
    assert chat.newcomer.outcomes() == ["no_answer", "smalltalk", "answer"]


def test_every_job_is_delivered_twice(cluster, traffic, verify):
    def surplus_readings():
        readings = metric(cluster.workers["reader"], "omos_stage_seconds_count", stage="read")
        return readings - count(cluster, outcomes, outcomes.c.outcome.in_(["answer", "no_answer"]))

    before = surplus_readings()
    with cluster.control("twice"):
        traffic.flow(18)
        verify()

    assert surplus_readings() - before >= 5


def test_counselors_claim_cases_while_the_bot_is_answering(cluster, traffic, verify):
    counselor = add_account(cluster.database)

    def claim(chat):
        case = chat.newcomer.case(cluster.database)
        if case and case.claimed_by is None:
            with cluster.database.writing() as db:
                desk.claim(db, case.id, counselor)

    chat = traffic.new_chat()
    chat.send(UNANSWERED)
    eventually(chat.newcomer.replies)
    with cluster.control("hold-reader"):
        chat.send(ANSWERED)
        eventually(lambda: running_jobs(cluster, "reader"))
        claim(chat)
    chat.send(PLAIN_EMERGENCY)
    goal = traffic.sent + 24
    while traffic.sent < goal:
        for each in traffic.chats[-4:]:
            claim(each)
        time.sleep(0.05)

    verify()
    assert chat.newcomer.outcomes() == ["no_answer", "emergency"]


def test_with_every_worker_down_the_queue_is_bounded_and_emergencies_pass(cluster, traffic, verify):
    limit = int(cluster.environment["OMOS_MAX_OPEN_QUESTIONS"])
    chat = traffic.new_chat()
    for worker in cluster.all_workers:
        worker.kill()
    try:
        eventually(lambda: traffic.gateway.refusals["overloaded"] >= 6, 120)
        refusal = cluster.client.post(
            "/api/v1/conversation/messages", json={"text": ANSWERED}, headers=chat.newcomer.headers
        )
        chat.send(PLAIN_EMERGENCY)
        (reply,) = chat.newcomer.replies()
        waiting = count(cluster, jobs, jobs.c.question_id.is_not(None))
    finally:
        start_again(cluster.all_workers)

    verify()
    assert waiting == limit
    assert (refusal.status_code, bool(refusal.json()["notice"])) == (503, True)
    assert "110" in {number["number"] for number in reply["reply"]["numbers"]}


def test_processes_that_are_asked_to_stop_finish_their_work(cluster, verify):
    leaving = [cluster.gateways[1], *cluster.workers["reader"]]
    with cluster.control("hold-reader"):
        eventually(lambda: running_jobs(cluster, "reader") >= 2)
        for process in leaving:
            process.popen.terminate()
        time.sleep(2)
    exit_codes = [process.popen.wait(120) for process in leaving]
    left_running = running_jobs(cluster, "reader")
    start_again(leaving)

    verify()
    assert (exit_codes, left_running) == ([0, 0, 0], 0)


def test_after_all_this_the_logs_hold_no_words_and_no_passwords(cluster):
    passwords = [urlsplit(server.url).password for server in (cluster.postgres, cluster.redis)]
    for process in cluster.processes:
        log = process.log.read_text()
        assert all(json.loads(line)["event"] for line in log.splitlines())
        for private in ("Kaution", "Hundesteuer", "Mein Mann", "Mietvertrag", *passwords):
            assert private not in log
