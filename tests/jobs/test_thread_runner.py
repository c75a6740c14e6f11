import threading
from datetime import timedelta

from omos.chat.failed_questions import conclude_given_up
from omos.jobs import job_queue
from omos.jobs.executor import Executor
from omos.jobs.thread_runner import ThreadRunner
from omos.jobs.work import Handler, Stage
from omos.store.signals import Service
from tests.support.chat import Newcomer, eventually, running_product
from tests.support.stages import ANSWERED


def test_messages_wait_for_the_models(settings, stages):
    loaded = threading.Event()
    with running_product(settings, lambda: loaded.wait() and stages) as product:
        newcomer = Newcomer.start(product.client)
        assert newcomer.send(ANSWERED).status_code == 202
        assert product.client.get("/readyz").status_code == 503

        loaded.set()

        assert eventually(newcomer.outcomes) == ["answer"]
        eventually(lambda: product.client.get("/readyz").status_code == 200)


def test_a_slow_job_keeps_its_lease(database, clock):
    stage, abandoned = Stage("slow", Service.HANDOFF), []

    def work(job):
        for _ in range(3):
            clock.advance(seconds=10)
            executor.lease_sweep(abandoned.append).run()
        with database.reading() as db:
            abandoned.append(job_queue.abandoned_jobs(db, clock()))
        return lambda db: None

    executor = Executor(database, [Handler(stage, work)], conclude_given_up)
    with database.writing() as db:
        job_queue.enqueue(db, stage)
    executor.run_next(Service.HANDOFF)

    assert abandoned == [[]]


def test_jobs_that_hang_do_not_use_up_the_threads(database, monkeypatch):
    monkeypatch.setattr(job_queue, "LEASE", timedelta(seconds=0.2))
    hanging = Stage("hanging", Service.HANDOFF, max_attempts=1, deadline_seconds=0)
    healthy = Stage("healthy", Service.HANDOFF)
    unstuck, finished = threading.Event(), []

    def hang(job):
        unstuck.wait()
        return lambda db: finished.append("hanging")

    handlers = [Handler(hanging, hang), Handler(healthy, lambda job: lambda db: finished.append(1))]
    with database.writing() as db:
        for stage in [hanging] * 5 + [healthy]:
            job_queue.enqueue(db, stage)
    runner = ThreadRunner(Executor(database, handlers, conclude_given_up), database.dispatcher)
    runner.start()
    try:
        assert eventually(finished.copy) == [1]
    finally:
        unstuck.set()
        runner.stop()
