"""Where a letter is on its way: its caption is checked, each page is read, then it is translated.

Its jobs name its message as their question for as long as that is owed an outcome. After an
emergency or a failure they go on without.
"""

from dataclasses import dataclass, field

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from omos.chat.stages import LETTER_STAGES, READ_PAGE
from omos.jobs import job_queue
from omos.jobs.work import Job, Stage
from omos.letters.letter import PageText
from omos.store.conversations import Message
from omos.store.tables.jobs import jobs
from omos.triage.verdict import Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class LetterProgress:
    message_id: int
    # The language of the caption, and what triage has made of it.
    written_in: str = ""
    verdict: Verdict = field(default_factory=Verdict)
    pages: tuple[PageText, ...] = ()
    # Of the pieces that have been tried so far.
    translations: tuple[str | None, ...] = ()
    translating_seconds: float = 0


_PROGRESS = TypeAdapter(LetterProgress)


def progress_of(job: Job) -> LetterProgress:
    return _PROGRESS.validate_json(job.payload)


def go_on(
    db: Connection, message: Message, stage: Stage, progress: LetterProgress, *, is_owed: bool
) -> None:
    job_queue.enqueue(
        db,
        stage,
        _PROGRESS.dump_json(progress).decode(),
        conversation_id=message.conversation_id,
        question_id=message.id if is_owed else None,
    )


def read_afterwards(db: Connection, message: Message) -> None:
    """For a message that has its outcome without its files having been read."""
    go_on(db, message, READ_PAGE, LetterProgress(message_id=message.id), is_owed=False)


def being_read(db: Connection, conversation_id: int) -> set[int]:
    """The ids of the messages whose files are still being read or translated."""
    its_jobs = select(jobs.c.payload).where(
        jobs.c.conversation_id == conversation_id, jobs.c.stage.in_(LETTER_STAGES)
    )
    return {_PROGRESS.validate_json(payload).message_id for payload in db.scalars(its_jobs)}
