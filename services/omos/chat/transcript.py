"""A conversation as plain text, for the newcomer to keep."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from zoneinfo import ZoneInfo

from omos.answering.notices import machine_translated_notice
from omos.catalogues import SOURCE_LANGUAGE, catalogue
from omos.counselor_handoff.regions import TIME_ZONE
from omos.domain import Reply
from omos.store.conversations import Author, Message


def transcript(messages: Iterable[Message], language: str | None) -> str:
    texts = catalogue("chat", language or SOURCE_LANGUAGE)
    speakers = {
        Author.NEWCOMER: texts.gettext("You"),
        Author.BOT: texts.gettext("Automatic assistant"),
        Author.COUNSELOR: texts.gettext("Counselor"),
    }
    return "\n".join(
        _entry(message, speakers[message.author]) for message in messages if not message.event
    )


def _entry(message: Message, speaker: str) -> str:
    written = message.created_at.astimezone(ZoneInfo(TIME_ZONE))
    heading = f"{written:%Y-%m-%d %H:%M}  {speaker} {message.counselor_name or ''}".rstrip()
    body = "\n".join(_reply_lines(message.reply) if message.reply else _written_lines(message))
    # Indented, so that nobody's text can pass for another speaker's heading.
    return "".join([f"{heading}\n", *(f"    {line}\n" for line in body.splitlines())])


def _written_lines(message: Message) -> Iterator[str]:
    yield message.text
    if message.author is Author.COUNSELOR and message.german not in {None, message.text}:
        yield machine_translated_notice(message.language or SOURCE_LANGUAGE)
        yield f"({message.german})"


def _reply_lines(reply: Reply) -> Iterator[str]:
    for (title, updated, url), quotes in groupby(
        reply.quotes, lambda q: (q.title, q.updated, q.url)
    ):
        for quote in quotes:
            yield f"> {quote.text}"
            if quote.machine_translated:
                yield f"  ({quote.original})"
        yield ", ".join(str(part) for part in (title, updated, url) if part)
    if reply.message:
        yield reply.message
    for page in reply.related:
        yield "- " + ", ".join(filter(None, (page.title, page.url)))
