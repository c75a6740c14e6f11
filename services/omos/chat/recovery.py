"""What becomes of jobs that fail, lose their worker or find none."""

import logging
from datetime import timedelta

from sqlalchemy import Connection

from omos.chat.outcomes import conclude_as_failed
from omos.logs import log_fields
from omos.metrics.serving import FAILED_ATTEMPTS, FAILED_JOBS
from omos.store import jobs
from omos.store.conversations import get_message, lock_conversation
from omos.store.database import Database, after_commit, now
from omos.store.work import Job

_LONGEST_PAUSE_SECONDS = 600

logger = logging.getLogger(__name__)


def fail_attempt(db: Connection, job: Job) -> None:
    """Try the job again, at once the first time and then ever later, or give it up."""
    if job.attempt < job.max_attempts:
        seconds = min(3 ** (job.attempt - 1) - 1, _LONGEST_PAUSE_SECONDS)
        is_ours = jobs.retry(db, job, timedelta(seconds=seconds))
    elif is_ours := jobs.finish(db, job):
        _give_up(db, job)
    # Several gateways find the same dead worker's job, and only one of them may count it.
    if is_ours:
        after_commit(db, FAILED_ATTEMPTS.labels(job.stage).inc)


def recover_jobs(database: Database, *, ignore_leases: bool = False) -> None:
    """Move on the jobs whose worker has died, and repeat the wake-ups that were lost.

    Ignoring leases is safe, as the attempt number shuts out a worker that lives after all.
    """
    with database.reading() as db:
        abandoned = jobs.abandoned_jobs(db, now(db) + jobs.LEASE if ignore_leases else now(db))
    for job in abandoned:
        with database.writing() as db:
            fail_attempt(db, job)
    with database.writing() as db:
        jobs.announce_due_jobs(db)


def end_overdue_questions(database: Database, deadline: timedelta) -> None:
    """Hand off the questions that no worker has finished in time."""
    with database.reading() as db:
        overdue = jobs.questions_asked_before(db, now(db) - deadline)
    for conversation_id, message_id in overdue:
        with database.writing() as db:
            lock_conversation(db, conversation_id)
            job = jobs.first_question(db, conversation_id)
            if job and job.question_id == message_id:
                jobs.cancel(db, job)
                _give_up(db, job)


def _give_up(db: Connection, job: Job) -> None:
    after_commit(db, FAILED_JOBS.labels(job.stage).inc)
    with log_fields(message_id=job.question_id, job_id=job.id, stage=job.stage):
        logger.error("Job given up.")
    if job.question_id is not None:
        conclude_as_failed(db, get_message(db, job.question_id))
