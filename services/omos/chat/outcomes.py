"""Gives each message its one outcome, in the order of asking. Callers hold the conversation."""

import logging
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy import Connection, insert

from omos.answering.conversation import REPLIES_IN_MIND
from omos.answering.delivery import with_verdict
from omos.answering.notices import stage_failed_reply, without_repetition
from omos.answering.notices.letters import with_letter_notes
from omos.chat.quotations import plain_text
from omos.chat.stages import RECORD
from omos.counselor_handoff.cases import (
    CaseReason,
    CaseState,
    hand_off,
    latest_case,
    note_outcome,
    reopen_resolved,
)
from omos.domain import HandoffPolicy, Outcome, Priority, RegionRules, Reply
from omos.jobs import job_queue
from omos.jobs.work import Stage
from omos.language.languages import GERMAN
from omos.monitoring.chat_metrics import LETTER_SECONDS, OUTCOME_SECONDS, OUTCOMES, language_label
from omos.monitoring.logs import log_fields
from omos.regions.region_settings import region_rules
from omos.store.conversations import (
    Author,
    Conversation,
    Event,
    Message,
    UnsavedMessage,
    append_message,
    get_conversation,
    get_message,
    latest_responses,
    read_messages,
)
from omos.store.database import after_commit, announce_change, now
from omos.store.readings import LetterReading
from omos.store.signals import conversation_topic
from omos.store.tables.conversations import outcomes
from omos.triage.verdict import Intent, Verdict

# The outcome of a message on which the bot kept silent because a counselor had the case.
WITH_COUNSELOR = "counselor"

_REPLY = TypeAdapter(Reply)
_RECORD_OUTCOME = insert(outcomes)
_PRIORITY_REASONS = {Priority.URGENT: CaseReason.EMERGENCY, Priority.HIGH: CaseReason.HIGH_STAKES}
# What the bot said longer ago is no longer in mind.
_RECENT = timedelta(minutes=30)

logger = logging.getLogger(__name__)


def pass_on(db: Connection, question: Message, stage: Stage, payload: str) -> None:
    """Give the question its next job, held while an earlier question is open."""
    job_queue.enqueue(
        db,
        stage,
        payload,
        conversation_id=question.conversation_id,
        question_id=question.id,
        held=not _has_turn(db, question),
    )


def conclude(db: Connection, question: Message, reply: Reply) -> None:
    """Record the reply when the question's turn comes; an emergency's turn is now."""
    if reply.outcome is Outcome.EMERGENCY or _has_turn(db, question):
        _record(db, question, reply)
        _call_next(db, question.conversation_id)
    else:
        pass_on(db, question, RECORD, _REPLY.dump_json(reply).decode())


def leave_to_counselor(db: Connection, question: Message, verdict: Verdict) -> None:
    """For a question whose turn it is, in a conversation that a counselor has claimed."""
    if verdict.intent is Intent.HIGH_STAKES:
        conversation = get_conversation(db, question.conversation_id)
        hand_off(db, conversation, CaseReason.HIGH_STAKES, question.language or GERMAN)
    _record(db, question, None)
    _call_next(db, question.conversation_id)


def conclude_as_failed(db: Connection, question: Message, verdict: Verdict) -> None:
    """Needs no model, so a gateway can do it with no worker alive."""
    region = get_conversation(db, question.conversation_id).region
    rules = region_rules(db, region)
    reply = stage_failed_reply(question.language or GERMAN, rules)
    reply = with_verdict(reply, verdict, rules)
    if question.letter and question.letter.has_text:
        reply = with_letter_notes(reply, question.letter.enclosure, rules)
    conclude(db, question, reply)


def say(
    db: Connection, conversation: Conversation, reply: Reply, letter: LetterReading | None = None
) -> Message:
    unsaved = UnsavedMessage(
        author=Author.BOT,
        text=plain_text(reply, letter),
        language=reply.language,
        reply=reply,
        letter=letter if letter and letter.has_text else None,
    )
    return append_message(db, conversation.id, unsaved)


def _has_turn(db: Connection, question: Message) -> bool:
    if question.attachments:
        return True
    first = job_queue.first_question(db, question.conversation_id)
    return first is None or first.question_id is None or first.question_id > question.id


def _call_next(db: Connection, conversation_id: int) -> None:
    while (job := job_queue.first_question(db, conversation_id)) and job.question_id:
        if job.stage != RECORD.name:
            job_queue.release(db, job)
            return
        job_queue.cancel(db, job)
        _record(db, get_message(db, job.question_id), _REPLY.validate_json(job.payload))


def _involve_counselors(
    db: Connection, conversation: Conversation, question: Message, reply: Reply
) -> Reply | None:
    """Open, reopen or advance the case, and return what the bot then says, if anything."""
    rules = region_rules(db, conversation.region)
    case = latest_case(db, conversation.id)
    was_open = case is not None and case.state is not CaseState.CLOSED
    reopened = None
    if case and not was_open and _reopens(db, question, reply, rules):
        reason = _PRIORITY_REASONS.get(reply.priority, CaseReason.NEW_MESSAGE)
        reopened = reopen_resolved(db, conversation.id, reason, reply.need)
    if reply.handoff and not reopened:
        hand_off(db, conversation, _case_reason(reply), reply.language, reply.need)
    if reply.outcome is not Outcome.EMERGENCY and case and case.state is CaseState.CLAIMED:
        return None
    recent = _recent_replies(db, conversation)
    return without_repetition(reply, recent, rules, is_waiting=was_open)


def _reopens(db: Connection, question: Message, reply: Reply, rules: RegionRules) -> bool:
    """Thanks and a thumbs-up need no counselor, nor does what one has read before resolving."""
    says_nothing = reply.outcome is Outcome.SMALLTALK or not any(map(str.isalnum, question.text))
    is_courtesy = says_nothing and not question.attachments
    if rules.handoff is HandoffPolicy.OFF or (is_courtesy and not reply.handoff):
        return False
    later = read_messages(db, question.conversation_id, after=question.sequence)
    return not any(message.event is Event.CLOSED for message in later)


def _case_reason(reply: Reply) -> CaseReason:
    if reply.priority in _PRIORITY_REASONS:
        return _PRIORITY_REASONS[reply.priority]
    if reply.is_decided:
        return CaseReason.RESERVED
    if reply.outcome is Outcome.HUMAN:
        return CaseReason.ASKED_FOR_PERSON
    return CaseReason(reply.reason or CaseReason.NOT_FOUND)


def _recent_replies(db: Connection, conversation: Conversation) -> list[Reply]:
    before, since = conversation.last_sequence + 1, now(db) - _RECENT
    latest = latest_responses(db, conversation.id, before=before, count=REPLIES_IN_MIND)
    return [each.reply for each in latest if each.reply and each.created_at > since]


def _record(db: Connection, question: Message, reply: Reply | None) -> None:
    conversation = get_conversation(db, question.conversation_id)
    need = reply.need if reply else None
    if reply:
        reply = _involve_counselors(db, conversation, question, reply)
    outcome = reply.outcome.value if reply else WITH_COUNSELOR
    reason = reply.reason if reply else None
    language = reply.language if reply else question.language or GERMAN
    values = {
        "message_id": question.id,
        "outcome": outcome,
        "reason": reason,
        "reply_id": say(db, conversation, reply, question.letter).id if reply else None,
        "region": conversation.region,
        "language": language,
        "created_at": now(db),
    }
    db.execute(_RECORD_OUTCOME, values)
    note_outcome(db, conversation.id, need)
    announce_change(db, conversation_topic(conversation.id))
    seconds = (now(db) - question.created_at).total_seconds()

    def report() -> None:
        labels = (outcome, reason or "none", language_label(language), conversation.region)
        OUTCOMES.labels(*labels).inc()
        (LETTER_SECONDS if question.attachments else OUTCOME_SECONDS).observe(seconds)
        with log_fields(message_id=question.id, outcome=outcome, reason=reason, seconds=seconds):
            logger.info("Outcome recorded.")

    after_commit(db, report)
