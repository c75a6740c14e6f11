from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from omos.jobs import job_queue
from omos.jobs.work import Stage
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.store.signals import Service

STAGE = Stage("sample", Service.HANDOFF)


def on_replicas(database_url, action, times):
    """Each replica has connections of its own, as a process would."""
    replicas = [Database(open_engine(database_url)) for _ in range(4)]

    def run(number):
        with replicas[number % len(replicas)].writing() as db:
            return action(db)

    with ThreadPoolExecutor(len(replicas)) as pool:
        results = list(pool.map(run, range(times)))
    for replica in replicas:
        replica.engine.dispose()
    return results


def test_replicas_never_claim_the_same_job(database_url):
    on_replicas(database_url, lambda db: job_queue.enqueue(db, STAGE), 20)

    claimed = on_replicas(
        database_url, lambda db: job_queue.claim_next(db, STAGE.service, [STAGE.name]), 30
    )

    assert sorted((job.id, job.attempt) for job in claimed if job) == [(n, 1) for n in range(1, 21)]


def test_replicas_share_one_allowance(database_url):
    def is_allowed(db):
        try:
            RateLimit("sample", 10, timedelta(hours=1)).spend(db, "somebody")
        except RateLimitedError:
            return False
        return True

    assert sum(on_replicas(database_url, is_allowed, 30)) == 10
