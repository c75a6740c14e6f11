"""What becomes of jobs that fail or lose their worker."""

import logging
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import Connection

from omos.jobs import job_queue
from omos.jobs.work import Job
from omos.monitoring.chat_metrics import FAILED_ATTEMPTS, FAILED_JOBS
from omos.monitoring.logs import log_fields
from omos.store.database import Database, after_commit, now

# Runs in the transaction that ends the job, with the job's conversation locked.
OnGivenUp = Callable[[Connection, Job], object]

_LONGEST_PAUSE_SECONDS = 600

logger = logging.getLogger(__name__)


def fail_attempt(db: Connection, job: Job, on_given_up: OnGivenUp) -> None:
    """Try the job again, at once the first time and then ever later, or give it up."""
    if job.attempt < job.max_attempts:
        seconds = min(3 ** (job.attempt - 1) - 1, _LONGEST_PAUSE_SECONDS)
        is_ours = job_queue.retry(db, job, timedelta(seconds=seconds))
    elif is_ours := job_queue.finish(db, job):
        give_up(db, job, on_given_up)
    # Several gateways find the same dead worker's job, and only one of them may count it.
    if is_ours:
        after_commit(db, FAILED_ATTEMPTS.labels(job.stage).inc)


def recover_jobs(
    database: Database, on_given_up: OnGivenUp, *, ignore_leases: bool = False
) -> None:
    """Move on the jobs whose worker has died, and repeat the wake-ups that were lost.

    Ignoring leases is safe, as the attempt number shuts out a worker that lives after all.
    """
    with database.reading() as db:
        abandoned = job_queue.abandoned_jobs(
            db, now(db) + job_queue.LEASE if ignore_leases else now(db)
        )
    for job in abandoned:
        with database.writing() as db:
            fail_attempt(db, job, on_given_up)
    with database.writing() as db:
        job_queue.announce_due_jobs(db)


def give_up(db: Connection, job: Job, on_given_up: OnGivenUp) -> None:
    """For a job that has just been ended without a result."""
    after_commit(db, FAILED_JOBS.labels(job.stage).inc)
    with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
        logger.error("Job given up.")
    on_given_up(db, job)
