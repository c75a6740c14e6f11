"""Takes a newcomer's message in. Once this has committed, the message will get an outcome."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import Connection

from omos.chat.choices import chosen_by
from omos.chat.consent import Consent, settle_consent
from omos.chat.first_check import Emergency, stated_emergency
from omos.chat.letter_progress import LetterProgress, go_on, read_afterwards
from omos.chat.outcomes import conclude
from omos.chat.stages import CHECK_CAPTION, READ_PAGE, TRIAGE
from omos.counselor_handoff.case_language import follow_choice, follow_message
from omos.counselor_handoff.cases import start_waiting
from omos.counselor_handoff.enclosed_files import enclosed_files, still_unsent
from omos.counselor_handoff.openings import language_for_files
from omos.domain import OmosError, checked_message, cleaned
from omos.jobs import job_queue
from omos.language.detection import message_language, reply_language
from omos.letters.admission import MAX_PAGES
from omos.monitoring.logs import log_fields
from omos.regions.region_settings import region_rules
from omos.settings.server import ServingSettings
from omos.store.conversations import (
    Author,
    Message,
    UnsavedMessage,
    already_sent,
    append_message,
    get_conversation,
    lock_conversation,
    set_language,
)
from omos.store.database import ConflictError, after_commit
from omos.store.rate_limits import RateLimit

_MINUTE = timedelta(minutes=1)

logger = logging.getLogger(__name__)


class OverloadedError(OmosError):
    code = "overloaded"


@dataclass(frozen=True, slots=True)
class Limits:
    per_conversation: RateLimit
    per_address: RateLimit
    max_open_questions: int
    files_per_conversation: RateLimit
    files_per_address: RateLimit

    @classmethod
    def from_settings(cls, settings: ServingSettings) -> "Limits":
        return cls(
            RateLimit("conversation", settings.messages_per_minute, _MINUTE),
            RateLimit("address", settings.address_requests_per_minute, _MINUTE),
            settings.max_open_questions,
            RateLimit("files", MAX_PAGES + settings.messages_per_minute, _MINUTE),
            RateLimit("address's files", settings.address_requests_per_minute, timedelta(hours=1)),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Arrival:
    """A message that has been checked and is not yet stored."""

    text: str
    ui_language: str | None
    # The language of the reply.
    language: str
    written_in: str
    emergency: Emergency | None
    client_id: str | None
    # The ids of the files that go with it. With any, the text may be empty.
    uploads: tuple[str, ...] = ()


def examine(
    text: str, ui_language: str | None, client_id: str | None = None, *, has_files: bool = False
) -> Arrival:
    """All that can be known without the database, so that it is not done inside a transaction."""
    raw, text = text, "" if has_files and not cleaned(text) else checked_message(text)
    language = reply_language(text, ui_language)
    emergency = stated_emergency(raw, language)
    return Arrival(
        text=text,
        ui_language=ui_language,
        language=emergency.language if emergency else language,
        written_in=message_language(text, ui_language),
        emergency=emergency,
        client_id=client_id,
    )


def accept_message(
    db: Connection,
    conversation_id: int,
    arrival: Arrival,
    limits: Limits,
    address: str,
    *,
    consent: Consent = Consent.UNSTATED,
) -> Message:
    """Store the message with its first job or, in an emergency, with numbers and urgent case."""
    lock_conversation(db, conversation_id)
    conversation = get_conversation(db, conversation_id)
    if sent := already_sent(db, conversation_id, arrival.client_id):
        if not _is_the_same(sent, arrival):
            raise ConflictError("Another message has this client_id; give each its own.")
        return sent
    if not arrival.text:
        arrival = replace(arrival, language=language_for_files(db, conversation, arrival.language))
    elif not arrival.uploads and (
        chosen := chosen_by(db, conversation_id, arrival.text, conversation.last_sequence + 1)
    ):
        # The words are our own, however alarming a label sounds.
        arrival = replace(arrival, emergency=None, language=chosen.language)
    if consent is Consent.GIVEN or not arrival.emergency:
        settle_consent(db, conversation, consent)
    if not arrival.emergency:
        _admit(db, conversation_id, limits, address, has_files=bool(arrival.uploads))
    # No fault of a file turns an emergency away.
    pick = still_unsent if arrival.emergency else enclosed_files
    if arrival.ui_language and arrival.ui_language != conversation.language:
        set_language(db, conversation_id, arrival.ui_language)
        follow_choice(db, conversation_id, arrival.ui_language)
    follow_message(db, conversation_id, arrival.text, arrival.language)

    unsaved = UnsavedMessage(
        author=Author.NEWCOMER,
        text=arrival.text,
        language=arrival.language,
        client_id=arrival.client_id,
        attachments=pick(db, conversation_id, arrival.uploads, None),
    )
    message = append_message(db, conversation_id, unsaved)
    after_commit(db, lambda: _log_accepted(message))
    start_waiting(db, conversation_id)
    _set_off(db, message, arrival, conversation.region)
    return message


def _set_off(db: Connection, message: Message, arrival: Arrival, region: str) -> None:
    conversation_id = message.conversation_id
    if arrival.emergency:
        conclude(db, message, arrival.emergency.reply(region_rules(db, region)))
        if message.attachments:
            read_afterwards(db, message)
    elif message.attachments:
        progress = LetterProgress(message_id=message.id, written_in=arrival.written_in)
        go_on(db, message, CHECK_CAPTION if message.text else READ_PAGE, progress, is_owed=True)
    else:
        job_queue.enqueue(
            db, TRIAGE, arrival.written_in, conversation_id=conversation_id, question_id=message.id
        )


def _is_the_same(sent: Message, arrival: Arrival) -> bool:
    has_files = {each.upload_id for each in sent.attachments} == set(arrival.uploads)
    has_words = sent.author is Author.NEWCOMER and sent.text == arrival.text
    return has_words and (has_files or arrival.emergency is not None)


def _admit(
    db: Connection, conversation_id: int, limits: Limits, address: str, *, has_files: bool
) -> None:
    limits.per_conversation.spend(db, conversation_id)
    limits.per_address.spend(db, address)
    # However many letters wait, half the room is left for questions in words.
    if job_queue.open_questions(db) >= limits.max_open_questions / (2 if has_files else 1):
        raise OverloadedError("Too many questions are waiting; try again shortly.")


def _log_accepted(message: Message) -> None:
    with log_fields(message_id=message.id):
        logger.info("Message accepted.")
