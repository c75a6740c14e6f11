"""The job handlers that take a question through the stages."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from pydantic import TypeAdapter
from sqlalchemy import Connection

from omos.answering.conversation import as_tap
from omos.answering.ports import Inquiry, Stages
from omos.answering.stage_order import AFTER_TRIAGE, middle_stages
from omos.chat.choices import chosen_by
from omos.chat.context import context_before
from omos.chat.letter_progress import go_on, progress_of, read_afterwards
from omos.chat.outcomes import conclude, leave_to_counselor, pass_on
from omos.chat.rules import chat_rules
from omos.chat.stages import BY_NAME, CHECK_CAPTION, DELIVER, READ_PAGE, TRANSLATE, TRIAGE
from omos.counselor_handoff.cases import is_claimed
from omos.domain import Outcome, Question, Reply
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Interim, Job, Stage
from omos.settings import Settings
from omos.store.conversations import Message, get_conversation, get_message, keep_german
from omos.store.database import Database

Triaging = Callable[[Question], Inquiry | Reply]

_INQUIRY = TypeAdapter(Inquiry)


def question_handlers(database: Database, stages: Stages, settings: Settings) -> list[Handler]:
    middle = middle_stages(stages)
    order = [*(BY_NAME[name] for name in middle), DELIVER]
    return [
        *first_handlers(database, stages.triage, settings),
        *(Handler(own, partial(_advance, middle[own.name], then)) for own, then in pairwise(order)),
        Handler(DELIVER, partial(_deliver, stages)),
    ]


def first_handlers(database: Database, triage: Triaging, settings: Settings) -> list[Handler]:
    return [
        Handler(TRIAGE, partial(_triage, database, triage, settings)),
        Handler(CHECK_CAPTION, partial(_check_caption, database, triage, settings)),
    ]


def _check_caption(database: Database, triage: Triaging, settings: Settings, job: Job) -> Finish:
    """An emergency in the words that come with a letter does not wait until that is read."""
    progress = progress_of(job)
    with database.reading() as db:
        message = _message_of(db, job)
        question = _as_question(db, message, progress.written_in, settings)
    result = triage(question)
    if isinstance(result, Inquiry):
        progress = replace(progress, verdict=result.verdict)
    elif result.outcome is Outcome.EMERGENCY:

        def raise_the_alarm(db: Connection) -> None:
            conclude(db, message, result)
            read_afterwards(db, message)

        return raise_the_alarm
    return Interim(lambda db: go_on(db, message, READ_PAGE, progress, is_owed=True))


def _triage(database: Database, triage: Triaging, settings: Settings, job: Job) -> Finish:
    with database.reading() as db:
        message = _message_of(db, job)
        question = _as_question(db, message, job.payload or None, settings)
    result = triage(question)
    if isinstance(result, Reply):
        return partial(conclude, question=message, reply=result)
    # Even in a claimed case the message goes on to be translated, for the counselor's sake.
    payload = _INQUIRY.dump_json(result).decode()
    return Interim(partial(pass_on, question=message, stage=BY_NAME[AFTER_TRIAGE], payload=payload))


def _advance(run: Callable[[Inquiry], Inquiry], next_stage: Stage, job: Job) -> Finish:
    inquiry = run(_INQUIRY.validate_json(job.payload))
    payload = _INQUIRY.dump_json(inquiry).decode()

    def finish(db: Connection) -> None:
        german = inquiry.german if job.stage == TRANSLATE.name else None
        if german and (message := _message_of(db, job)).text and message.german is None:
            keep_german(db, message, german)
        if job.conversation_id and is_claimed(db, job.conversation_id):
            leave_to_counselor(db, _message_of(db, job), inquiry.verdict)
        else:
            # Only a question whose turn it is gets this far, and it keeps its turn.
            job_queue.enqueue(
                db,
                next_stage,
                payload,
                conversation_id=job.conversation_id,
                question_id=job.question_id,
            )

    return Interim(finish)


def _deliver(stages: Stages, job: Job) -> Finish:
    reply = stages.deliver(_INQUIRY.validate_json(job.payload))
    return lambda db: conclude(db, _message_of(db, job), reply)


def _message_of(db: Connection, job: Job) -> Message:
    if job.question_id is None:
        raise ValueError(f"A {job.stage} job needs a question.")
    return get_message(db, job.question_id)


def _as_question(
    db: Connection, message: Message, written_in: str | None, settings: Settings
) -> Question:
    conversation = get_conversation(db, message.conversation_id)
    context, history = context_before(db, message)
    rules = chat_rules(db, conversation.region, settings)
    question = Question(
        text=message.text,
        region=conversation.region,
        ui_language=conversation.language,
        language=message.language,
        written_in=written_in,
        context=context,
        history=history,
        rules=replace(rules, attachments=False) if conversation.is_in_app else rules,
        enclosure=message.letter.enclosure if message.letter else None,
    )
    if message.attachments:
        return question
    return as_tap(question, chosen_by(db, conversation.id, message.text, message.sequence))
