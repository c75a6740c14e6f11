"""What becomes of questions whose job is given up, or that no worker finishes in time."""

from dataclasses import replace
from datetime import timedelta

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from omos.answering.ports import Inquiry
from omos.chat.letter_progress import go_on, progress_of, read_afterwards
from omos.chat.outcomes import conclude_as_failed
from omos.chat.stages import CHECK_CAPTION, LETTER_STAGES, READ_PAGE
from omos.jobs import job_queue
from omos.jobs.recovery import give_up
from omos.jobs.work import Job
from omos.store.conversations import get_message, lock_conversation
from omos.store.database import Database, now
from omos.triage.verdict import Intent, Verdict

# No model has looked for danger in the message, so the reply carries the numbers.
UNCHECKED = Verdict(may_be_danger=True)


def end_overdue_questions(database: Database, deadline: timedelta) -> None:
    """Hand off the questions that no worker has finished in time."""
    with database.reading() as db:
        overdue = job_queue.questions_asked_before(db, now(db) - deadline)
        stalled = job_queue.stalled_letters(db, now(db) - deadline)
    for conversation_id, message_id in overdue:
        with database.writing() as db:
            lock_conversation(db, conversation_id)
            job = job_queue.first_question(db, conversation_id)
            if job and job.question_id == message_id:
                job_queue.cancel(db, job)
                give_up(db, job, conclude_given_up)
    for job in stalled:
        with database.writing() as db:
            lock_conversation(db, job.conversation_id or 0)
            if job_queue.cancel(db, job):
                give_up(db, job, conclude_given_up)


def conclude_given_up(db: Connection, job: Job) -> None:
    if job.question_id is None:
        return
    message, verdict = get_message(db, job.question_id), _verdict_in(job)
    if message.letter and message.letter.enclosure.is_high_stakes:
        verdict = replace(verdict, intent=Intent.HIGH_STAKES)
    conclude_as_failed(db, message, verdict)
    if job.stage == CHECK_CAPTION.name:
        read_afterwards(db, message)
    elif job.stage == READ_PAGE.name and job.attempt < job.max_attempts:
        # Nothing is wrong with the letter, so it is read once a worker comes.
        go_on(db, message, READ_PAGE, progress_of(job), is_owed=False)


def _verdict_in(job: Job) -> Verdict:
    """What triage found still holds when a later stage fails."""
    try:
        if job.stage in LETTER_STAGES and job.stage != CHECK_CAPTION.name:
            return progress_of(job).verdict
        return TypeAdapter(Inquiry).validate_json(job.payload).verdict
    except ValidationError:
        # Triage itself has failed, or the payload is the very reason for giving up.
        return UNCHECKED
