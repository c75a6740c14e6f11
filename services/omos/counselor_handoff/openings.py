"""What a conversation tells about the case that opens in it: its language and its need."""

from itertools import chain

from sqlalchemy import Connection, func, select

from omos.domain import Outcome
from omos.language import languages
from omos.language.detection import emergency_language, message_language
from omos.language.languages import GERMAN
from omos.store.conversations import Author, Conversation, latest_responses
from omos.store.tables.conversations import messages

_RECENT_MESSAGES = 3
_TELLING_WORDS = 3
_TELLING_CHARACTERS = 400


def language_read(db: Connection, conversation: Conversation, latest: str) -> str:
    """The latest language, unless that is German and the newcomer has used another.

    An "ok" or a line from a letter counts as German, and shows nothing of what someone can read.
    """
    written = db.execute(
        select(messages.c.language, func.substr(messages.c.text, 1, _TELLING_CHARACTERS))
        .where(messages.c.conversation_id == conversation.id, messages.c.author == Author.NEWCOMER)
        .order_by(messages.c.sequence.desc())
    ).all()
    used = filter(None, (latest, *(language for language, _ in written), conversation.language))
    foreign = (language for language in used if not is_german(language))
    hinted = (hinted_language(text) for _, text in written[:_RECENT_MESSAGES])
    return next(filter(None, chain(foreign, hinted)), latest)


def language_for_files(db: Connection, conversation: Conversation, interface: str) -> str:
    """That of the reply to files without words. Many who write another have a phone in English."""
    latest = db.scalar(
        select(messages.c.language)
        .where(messages.c.conversation_id == conversation.id, messages.c.author == Author.NEWCOMER)
        .order_by(messages.c.sequence.desc())
        .limit(1)
    )
    is_telling = languages.base(interface) not in {GERMAN, "en"}
    return interface if is_telling or not latest or is_german(latest) else latest


def hinted_language(text: str) -> str | None:
    """That of a message which is too short to change the bot's language, unless it is German."""
    text = text[:_TELLING_CHARACTERS]
    # By its script, or else by a few words: Germans, too, write "thanks".
    language = emergency_language(text, GERMAN)
    if is_german(language) and len(text.split()) >= _TELLING_WORDS:
        language = message_language(text, GERMAN)
    return None if is_german(language) else language


def is_german(language: str) -> bool:
    return languages.base(language) == GERMAN


def latest_need(db: Connection, conversation: Conversation) -> str | None:
    """That of the last question. An earlier question's would be a wrong title."""
    before = conversation.last_sequence + 1
    for message in latest_responses(db, conversation.id, before=before, count=_RECENT_MESSAGES):
        if message.reply and message.reply.outcome in {Outcome.ANSWER, Outcome.NO_ANSWER}:
            return message.reply.need
    return None
