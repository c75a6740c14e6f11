"""Asks for the German of messages that never reached the translate stage, such as emergencies."""

from sqlalchemy import Connection, select

from omos import languages
from omos.languages import GERMAN
from omos.store.conversations import Author, Message, read_messages
from omos.store.jobs import enqueue
from omos.store.signals import Service
from omos.store.tables.jobs import jobs
from omos.store.work import Stage

# The payload is the message's id.
INTO_GERMAN = Stage("into_german", Service.TRANSLATOR)

# While no translator works, each request would otherwise queue the whole history again.
_MOST_AT_ONCE = 20


def lacks_german(message: Message) -> bool:
    return (
        message.author is Author.NEWCOMER
        and message.german is None
        and languages.base(message.language or GERMAN) != GERMAN
    )


def request_german(db: Connection, conversation_id: int) -> None:
    """Queue the latest messages that lack German and have no job that may yet bring it."""
    under_way = being_translated(db, conversation_id)
    lacking = [
        message
        for message in reversed(read_messages(db, conversation_id))
        if lacks_german(message) and message.id not in under_way
    ]
    for message in lacking[:_MOST_AT_ONCE]:
        enqueue(db, INTO_GERMAN, str(message.id), conversation_id=conversation_id)


def being_translated(db: Connection, conversation_id: int) -> set[int]:
    """The ids of the messages that have a job."""
    its_jobs = jobs.c.conversation_id == conversation_id
    questions = select(jobs.c.question_id).where(its_jobs, jobs.c.question_id.is_not(None))
    requested = select(jobs.c.payload).where(its_jobs, jobs.c.stage == INTO_GERMAN.name)
    return {*db.scalars(questions), *map(int, db.scalars(requested))}
