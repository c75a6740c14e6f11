"""The job table. Each change of state is one statement, guarded by the attempt number.

Those that every question runs are built once, since building takes longer than running them.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from types import MappingProxyType

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    true,
    update,
)

from omos.jobs.work import Job, Stage
from omos.store.conversations import CONVERSATION_LOCK
from omos.store.database import announce_job, now
from omos.store.signals import Service
from omos.store.tables.attachments import attachments
from omos.store.tables.conversations import conversations, messages
from omos.store.tables.jobs import jobs

# Short, so that a dead worker's job soon moves on; a living worker keeps renewing it.
LEASE = timedelta(seconds=15)
_ANNOUNCE_AGAIN_AFTER = timedelta(seconds=10)
_JOB_COLUMNS = [jobs.c[field.name] for field in fields(Job)]


class JobState(StrEnum):
    # Behind an earlier question of its conversation.
    HELD = "held"
    READY = "ready"
    RUNNING = "running"


@dataclass(frozen=True, slots=True)
class Backlog:
    depth: int = 0
    age_seconds: float = 0


# A power cut can undo a job, whose id then goes to another. So the id is not enough.
_FINISH = delete(jobs).where(
    *(jobs.c[name] == bindparam(name) for name in ("id", "attempt", "stage")),
    jobs.c.question_id.is_not_distinct_from(bindparam("question_id")),
    jobs.c.state == JobState.RUNNING,
)
# The conversation is locked before the job's row is, as everywhere.
_LOCK_AND_FINISH = _FINISH.where(jobs.c.conversation_id == CONVERSATION_LOCK.scalar_subquery())
_ENQUEUE = insert(jobs).returning(jobs.c.id)
# A letter takes long, so it stands outside the order of its conversation's questions.
_IS_LETTER = exists().where(attachments.c.message_id == jobs.c.question_id)
_ANY_QUESTION = (
    select(*_JOB_COLUMNS)
    .where(jobs.c.conversation_id == bindparam("conversation"), jobs.c.question_id.is_not(None))
    .limit(1)
)
_FIRST_QUESTION = _ANY_QUESTION.where(~_IS_LETTER).order_by(jobs.c.question_id)
_OPEN_QUESTIONS = select(func.count(jobs.c.question_id))


def enqueue(
    db: Connection,
    stage: Stage,
    payload: str = "",
    *,
    conversation_id: int | None = None,
    question_id: int | None = None,
    held: bool = False,
) -> int:
    """Add a job. One that concerns a conversation must name it, to be deleted with it."""
    moment = now(db)
    values = {
        "stage": stage.name,
        "service": stage.service,
        "priority": stage.priority,
        "state": JobState.HELD if held else JobState.READY,
        "attempt": 0,
        "max_attempts": stage.max_attempts,
        "conversation_id": conversation_id,
        "question_id": question_id,
        "run_after": moment,
        "announce_at": moment + _ANNOUNCE_AGAIN_AFTER,
        "payload": payload,
    }
    job_id: int = db.execute(_ENQUEUE, values).scalar_one()
    if not held:
        announce_job(db, stage.service, job_id)
    return job_id


def release(db: Connection, job: Job) -> None:
    """Let a held job run."""
    _make_ready(db, jobs.c.id == job.id, jobs.c.state == JobState.HELD, run_after=now(db))


def claim_next(
    db: Connection,
    service: Service,
    stages: Collection[str],
    *,
    retries: bool = True,
    unready_regions: Mapping[str, Collection[str]] = MappingProxyType({}),
) -> Job | None:
    """Lease the most pressing job. The attempt counts now, in case the job kills its worker.

    `unready_regions` names, by stage, the regions whose conversations' jobs are passed over.
    """
    unready = tuple((stage, frozenset(each)) for stage, each in unready_regions.items() if each)
    moment = now(db)
    claim = _claim_statement(service, tuple(stages), retries, unready)
    row = db.execute(claim, {"moment": moment, "lease_until": moment + LEASE}).first()
    return Job(**row._mapping) if row else None


def renew_lease(db: Connection, job: Job) -> None:
    db.execute(update(jobs).where(_is_claimed(job)).values(lease_until=now(db) + LEASE))


def finish(db: Connection, job: Job) -> bool:
    """End a claimed job; store its result in the same transaction only if this is true."""
    # A slow worker can outlive its lease. The attempt number shuts it out.
    claim = {name: getattr(job, name) for name in ("id", "attempt", "stage", "question_id")}
    statement = _FINISH if job.conversation_id is None else _LOCK_AND_FINISH
    return db.execute(statement, claim | {"conversation": job.conversation_id}).rowcount == 1


def cancel(db: Connection, job: Job) -> bool:
    """End a job in any state, unless it has ended. A worker that is busy with it cannot finish."""
    return db.execute(delete(jobs).where(jobs.c.id == job.id)).rowcount == 1


def retry(db: Connection, job: Job, pause: timedelta) -> bool:
    """Let a claimed job run again; False if this attempt has been ended already."""
    return _make_ready(db, _is_claimed(job), run_after=now(db) + pause)


def abandoned_jobs(db: Connection, leases_before: datetime) -> list[Job]:
    query = select(*_JOB_COLUMNS).where(
        jobs.c.state == JobState.RUNNING, jobs.c.lease_until <= leases_before
    )
    return [Job(**row) for row in db.execute(query.order_by(jobs.c.id)).mappings()]


def announce_due_jobs(db: Connection) -> None:
    """Wake workers for retries that have come due and for jobs whose wake-up was lost."""
    moment = now(db)
    unheard = select(jobs.c.id).where(_is_due(moment), jobs.c.announce_at <= moment)
    rows = db.execute(
        update(jobs)
        .where(jobs.c.id.in_(unheard.with_for_update(skip_locked=True).correlate(None)))
        .values(announce_at=moment + _ANNOUNCE_AGAIN_AFTER)
        .returning(jobs.c.service, jobs.c.id)
    )
    for service, job_id in rows.all():
        announce_job(db, Service(service), job_id)


def first_question(db: Connection, conversation_id: int) -> Job | None:
    """The job of the conversation's oldest message without files that has no outcome yet."""
    row = db.execute(_FIRST_QUESTION, {"conversation": conversation_id}).first()
    return Job(**row._mapping) if row else None


def is_answering(db: Connection, conversation_id: int) -> bool:
    """Whether any message of the conversation has no outcome yet."""
    return db.execute(_ANY_QUESTION, {"conversation": conversation_id}).first() is not None


def stalled_letters(db: Connection, moment: datetime) -> list[Job]:
    """The jobs of messages with files that have not advanced since then."""
    query = select(*_JOB_COLUMNS).where(_IS_LETTER, jobs.c.run_after <= moment)
    return [Job(**row) for row in db.execute(query.order_by(jobs.c.id)).mappings()]


def open_questions(db: Connection) -> int:
    """How many messages have no outcome yet."""
    return db.execute(_OPEN_QUESTIONS).scalar_one()


def questions_asked_before(db: Connection, moment: datetime) -> list[tuple[int, int]]:
    """The conversation and the id of each such message without an outcome, oldest first."""
    rows = db.execute(
        select(messages.c.conversation_id, messages.c.id)
        .where(messages.c.id.in_(select(jobs.c.question_id)), messages.c.created_at <= moment)
        .order_by(messages.c.id)
    )
    return [(conversation_id, message_id) for conversation_id, message_id in rows]


def backlogs(db: Connection) -> dict[Service, Backlog]:
    """For each service, the jobs that could run now."""
    moment = now(db)
    rows = db.execute(
        select(jobs.c.service, func.count(), func.min(jobs.c.run_after))
        .where(_is_due(moment))
        .group_by(jobs.c.service)
    )
    return dict.fromkeys(Service, Backlog()) | {
        Service(service): Backlog(depth, (moment - oldest).total_seconds())
        for service, depth, oldest in rows
    }


@lru_cache
def _claim_statement(
    service: Service,
    stages: tuple[str, ...],
    retries: bool,
    unready: tuple[tuple[str, frozenset[str]], ...],
) -> Executable:
    first = (
        select(jobs.c.id)
        .where(jobs.c.service == service, jobs.c.stage.in_(list(map(literal, stages))))
        .where(_is_due(bindparam("moment")), true() if retries else jobs.c.attempt == 0)
        .where(*(~and_(jobs.c.stage == stage, _is_in(regions)) for stage, regions in unready))
        .order_by(jobs.c.priority, jobs.c.id)
        .limit(1)
        .with_for_update(skip_locked=True)
        .correlate(None)
    )
    return (
        update(jobs)
        .where(jobs.c.id == first.scalar_subquery())
        .values(state=JobState.RUNNING, attempt=jobs.c.attempt + 1)
        .returning(*_JOB_COLUMNS)
    )


def _make_ready(db: Connection, *conditions: ColumnElement[bool], run_after: datetime) -> bool:
    is_due = run_after <= now(db)
    row = db.execute(
        update(jobs)
        .where(*conditions)
        .values(state=JobState.READY, lease_until=None, run_after=run_after)
        .values(announce_at=run_after + _ANNOUNCE_AGAIN_AFTER if is_due else run_after)
        .returning(jobs.c.service, jobs.c.id)
    ).first()
    if row and is_due:
        announce_job(db, Service(row.service), row.id)
    return row is not None


def _is_due(moment: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    return and_(jobs.c.state == JobState.READY, jobs.c.run_after <= moment)


def _is_in(regions: Collection[str]) -> ColumnElement[bool]:
    theirs = select(conversations.c.id).where(conversations.c.region.in_(regions))
    return and_(jobs.c.conversation_id.is_not(None), jobs.c.conversation_id.in_(theirs))


def _is_claimed(job: Job) -> ColumnElement[bool]:
    return and_(
        jobs.c.id == job.id, jobs.c.attempt == job.attempt, jobs.c.state == JobState.RUNNING
    )
