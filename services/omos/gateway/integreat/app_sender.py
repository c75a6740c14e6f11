"""Stores a message from the app, and starts its chat if it is the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from omos.answering.notices import outage_notice, unclear_reply
from omos.chat.arrivals import Arrival, accept_message, examine
from omos.chat.consent import Consent
from omos.chat.devices import add_device, conversation_for
from omos.chat.outcomes import say
from omos.chat.uploads import FILE_SECONDS, refusal_notice
from omos.deadlines import own_deadline
from omos.domain import OmosError
from omos.gateway.api.regions import served_guide
from omos.gateway.backend import Backend
from omos.gateway.integreat.app_files import Received, as_uploads, digests_of, prepared
from omos.jobs import job_queue
from omos.regions.region_settings import UNKNOWN_REGION, is_known_region
from omos.store.attachments import UnsavedFile
from omos.store.conversations import (
    Author,
    Conversation,
    create_conversation,
    get_conversation,
    lock_conversation,
    note_app,
    read_messages,
)


@dataclass(frozen=True, slots=True)
class Sender:
    backend: Backend
    region: str
    token: str
    address: str

    def send(self, arrival: Arrival, received: Sequence[Received] = ()) -> int:
        """Returns the conversation's id."""
        files = prepared(self.backend, self.region, self.address, received) if received else {}
        try:
            return self._accept(arrival, files)
        except IntegrityError:  # Two first messages at once; by now the other has started the chat.
            return self._accept(arrival, files)

    def send_after(self, conversation_id: int, language: str, received: Sequence[Received]) -> None:
        """The files of an emergency, which has not waited for them, as a message of their own."""
        try:
            with own_deadline(FILE_SECONDS):
                self.send(examine("", language, has_files=True), received)
        except OmosError as error:
            notice = refusal_notice(error, language) or outage_notice(language)
            with own_deadline(FILE_SECONDS), self.backend.database.writing() as db:
                lock_conversation(db, conversation_id)
                reply = replace(unclear_reply(language), message=notice)
                say(db, get_conversation(db, conversation_id), reply)

    def _accept(self, arrival: Arrival, files: dict[str, UnsavedFile]) -> int:
        with self.backend.database.writing() as db:
            conversation = conversation_for(db, self.token) or self._start(db, arrival)
            lock_conversation(db, conversation.id)
            if not conversation.is_in_app:
                note_app(db, conversation.id)
            if not _is_resent(db, conversation.id, arrival, list(files)):
                if files:
                    arrival = replace(
                        arrival, uploads=tuple(as_uploads(db, conversation.id, files))
                    )
                limits = self.backend.limits
                accept_message(
                    db, conversation.id, arrival, limits, self.address, consent=Consent.ELSEWHERE
                )
        return conversation.id

    def _start(self, db: Connection, arrival: Arrival) -> Conversation:
        region = self.region
        if not arrival.emergency:
            served_guide(self.backend, region)
        elif region not in self.backend.guides and not is_known_region(db, region):
            # A name from the address must not become a label of the metrics.
            region = UNKNOWN_REGION
        # Counted apart from messages, so that a busy address can still report an emergency.
        self.backend.limits.per_address.spend(db, f"new chats:{self.address}")
        conversation = create_conversation(db, region, arrival.ui_language)
        add_device(db, conversation.id, self.token)
        return conversation


def _is_resent(db: Connection, conversation_id: int, arrival: Arrival, digests: list[str]) -> bool:
    """The app's retry has no key. Once there is a reply, the same words are a new message."""
    if not job_queue.is_answering(db, conversation_id):
        return False
    last = read_messages(db, conversation_id)[-1]
    is_the_same = last.text == arrival.text and digests_of(last) == digests
    return last.author is Author.NEWCOMER and is_the_same
