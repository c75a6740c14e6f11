from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from omos.jobs import job_queue
from omos.jobs.work import Stage
from omos.store.conversations import create_conversation
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.store.signals import Service
from omos.store.tables.conversations import conversations

ROUTINE = Stage("routine", Service.HANDOFF)
PRESSING = Stage("pressing", Service.HANDOFF, priority=0)


class RecordingDispatcher(list):
    def job_ready(self, service, job_id):
        self.append(service)


def claim(database):
    with database.writing() as db:
        return job_queue.claim_next(db, Service.HANDOFF, ["routine", "pressing"])


def test_jobs_are_claimed_once_by_priority_and_then_by_age(database):
    with database.writing() as db:
        for stage, payload in [(ROUTINE, "first"), (ROUTINE, "second"), (PRESSING, "third")]:
            job_queue.enqueue(db, stage, payload)

    assert [claim(database).payload for _ in range(3)] == ["third", "first", "second"]
    assert claim(database) is None


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_job_ends_with_its_conversation_locked(database):
    with database.writing() as db:
        conversation = create_conversation(db, "musterstadt", "de")
        job_queue.enqueue(db, ROUTINE, conversation_id=conversation.id)
    job = claim(database)

    with database.writing() as db, database.reading() as other:
        unlocked = select(conversations.c.id).with_for_update(skip_locked=True)
        assert other.scalars(unlocked).all() == [conversation.id]
        assert job_queue.finish(db, job)
        assert other.scalars(unlocked).all() == []


def test_only_the_latest_attempt_can_finish_and_only_once(database):
    with database.writing() as db:
        job_queue.enqueue(db, ROUTINE)
    stale = claim(database)
    with database.writing() as db:
        job_queue.retry(db, stale, timedelta())
    latest = claim(database)

    with database.writing() as db:
        assert [job_queue.finish(db, job) for job in (stale, latest, latest)] == [
            False,
            True,
            False,
        ]


def test_workers_are_woken_after_a_commit_and_again_if_nobody_came(database, clock):
    woken = database.dispatcher = RecordingDispatcher()
    with database.writing() as db:
        job_queue.enqueue(db, ROUTINE)
        assert woken == []

    counts = []
    for seconds in (0, 9, 1, 1):
        clock.advance(seconds=seconds)
        with database.writing() as db:
            job_queue.announce_due_jobs(db)
        counts.append(len(woken))

    assert counts == [1, 1, 2, 2]


def test_a_rate_limit_holds_for_one_subject_and_one_window(database, clock):
    def spend(subject):
        with database.writing() as db:
            RateLimit("test", 2, timedelta(minutes=1)).spend(db, subject)

    spend("a")
    spend("a")
    spend("b")
    clock.advance(seconds=59)
    with pytest.raises(RateLimitedError) as refusal:
        spend("a")
    clock.advance(seconds=1)
    spend("a")

    assert refusal.value.retry_after_seconds == 1


def test_a_worker_cannot_finish_another_job_that_got_the_same_id(database):
    with database.writing() as db:
        job_queue.enqueue(db, ROUTINE)
    job = claim(database)

    with database.writing() as db:
        assert not job_queue.finish(db, replace(job, stage=PRESSING.name))
        assert not job_queue.finish(db, replace(job, question_id=7))
        assert job_queue.finish(db, job)
