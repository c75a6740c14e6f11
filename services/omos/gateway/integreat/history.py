"""A conversation as the app's list of messages. What it has once shown never changes."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from omos.answering.notices import machine_translated_notice
from omos.domain import Outcome
from omos.gateway.integreat.markup import (
    answer_html,
    file_html,
    letter_html,
    linked_html,
    marks_html,
    numbers_html,
    text_html,
)
from omos.language.catalogues import catalogue
from omos.language.languages import GERMAN
from omos.store.attachments import Attachment
from omos.store.conversations import Author, Event, Message

# A counselor's message may become two: the original and its translation.
_IDS_PER_MESSAGE = 2
_TICK = timedelta(milliseconds=1)
# The app can pin nothing, so for this long the bot's later replies repeat an emergency's numbers.
_NUMBERS_STAY = timedelta(hours=1)
_NUMBERS_REPEATED = 3
LinkTo = Callable[[Attachment], str]
_WAITING = "Your chat is waiting for the next free person."
# In the chat page's words. An appointment and its cancellation are messages already.
EVENT_TEXTS = {
    Event.COUNSELOR_JOINED: "A person is now answering. The assistant is paused.",
    Event.RETURNED_TO_QUEUE: _WAITING,
    Event.REOPENED: _WAITING,
    Event.CLOSED: "The counseling has ended. You can write again at any time.",
    Event.HANDED_BACK: "The automatic assistant is answering again.",
    Event.WITHDRAWN: "You are no longer waiting for a person.",
}


class AppMessage(BaseModel):
    id: int
    content: str
    created_at: str
    user_is_author: bool
    automatic_answer: bool
    role: Literal["user", "agent"]


def app_messages(messages: Iterable[Message], link_to: LinkTo) -> list[AppMessage]:
    shown = []
    language = GERMAN
    moment = datetime.min.replace(tzinfo=UTC)
    alarm: Message | None = None
    for message in messages:
        # An event keeps the language that was spoken at its time.
        if message.author is Author.NEWCOMER:
            language = message.language or language
        if message.reply and message.reply.outcome is Outcome.EMERGENCY:
            alarm = message
        for number, (author, content) in enumerate(_parts(message, language, link_to)):
            # The app sorts by time, and the clocks of two replicas may differ.
            moment = max(message.created_at, moment + _TICK)
            shown.append(
                AppMessage(
                    id=message.sequence * _IDS_PER_MESSAGE + number,
                    content=content + _reminder(message, alarm),
                    created_at=moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                    user_is_author=author is Author.NEWCOMER,
                    automatic_answer=author is Author.BOT,
                    role="user" if author is Author.NEWCOMER else "agent",
                )
            )
    return shown


def _reminder(message: Message, alarm: Message | None) -> str:
    if not (message.reply and alarm and alarm.reply) or message is alarm:
        return ""
    is_recent = message.created_at - alarm.created_at <= _NUMBERS_STAY
    return numbers_html(alarm.reply.numbers[:_NUMBERS_REPEATED]) if is_recent else ""


def _parts(message: Message, language: str, link_to: LinkTo) -> Iterator[tuple[Author, str]]:
    """Whose avatar each part has, and its HTML."""
    if message.author is Author.NEWCOMER:
        files = "".join(file_html(each.file_name) for each in message.attachments)
        yield Author.NEWCOMER, files + text_html(message.text)
    elif message.reply and message.letter:
        answer = answer_html(message.reply, numbered=True)
        yield Author.BOT, marks_html(message.letter) + answer + letter_html(message.letter)
    elif message.reply:
        yield Author.BOT, answer_html(message.reply, numbered=True)
    elif message.author is Author.COUNSELOR:
        original = message.german or message.text
        files = "".join(file_html(each.file_name, link_to(each)) for each in message.attachments)
        yield Author.COUNSELOR, files + linked_html(original)
        if original != message.text:
            notice = text_html(machine_translated_notice(message.language or language))
            yield Author.BOT, f"{linked_html(message.text)}<br><small>{notice}</small>"
    elif message.event in EVENT_TEXTS:
        text = catalogue("chat", language).gettext(EVENT_TEXTS[message.event])
        yield Author.BOT, f"<em>{text_html(text)}</em>"
