"""Asks for the German of messages that never reached the translate stage, such as emergencies."""

from sqlalchemy import Connection, select

from omos.jobs.job_queue import enqueue
from omos.jobs.work import Stage
from omos.language import languages
from omos.language.languages import GERMAN
from omos.store.conversations import Author
from omos.store.signals import Service
from omos.store.tables.conversations import messages
from omos.store.tables.jobs import jobs

# The payload is the message's id.
INTO_GERMAN = Stage("into_german", Service.TRANSLATOR)

# While no translator works, each request would otherwise queue the whole history again.
_MOST_AT_ONCE = 20


def without_german(db: Connection, conversation_id: int) -> list[int]:
    """The ids of the newcomer's messages in other languages that have no translation."""
    rows = db.execute(
        select(messages.c.id, messages.c.language)
        .where(messages.c.conversation_id == conversation_id)
        .where(messages.c.author == Author.NEWCOMER, messages.c.german.is_(None))
        .where(messages.c.text != "")
        .order_by(messages.c.sequence)
    )
    return [row.id for row in rows if languages.base(row.language or GERMAN) != GERMAN]


def request_german(db: Connection, conversation_id: int) -> None:
    """Queue the latest messages that lack German and have no job that may yet bring it."""
    latest = without_german(db, conversation_id)[-_MOST_AT_ONCE:]
    for message_id in sorted(set(latest) - being_translated(db, conversation_id)):
        enqueue(db, INTO_GERMAN, str(message_id), conversation_id=conversation_id)


def being_translated(db: Connection, conversation_id: int) -> set[int]:
    """The ids of the messages that have a job."""
    its_jobs = jobs.c.conversation_id == conversation_id
    questions = select(jobs.c.question_id).where(its_jobs, jobs.c.question_id.is_not(None))
    requested = select(jobs.c.payload).where(its_jobs, jobs.c.stage == INTO_GERMAN.name)
    return {*db.scalars(questions), *map(int, db.scalars(requested))}
