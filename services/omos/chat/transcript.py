"""A conversation as plain text, for the newcomer to keep."""

from collections.abc import Iterable, Iterator
from itertools import chain
from zoneinfo import ZoneInfo

from omos.answering.notices import machine_translated_notice
from omos.chat.quotations import by_heading, by_page, tappable_links
from omos.domain import Quote, Reply
from omos.language.catalogues import SOURCE_LANGUAGE, catalogue
from omos.regions.region_settings import TIME_ZONE
from omos.store.conversations import Author, Message
from omos.store.readings import LetterReading, ReadWords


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
    lines = _reply_lines(message.reply) if message.reply else _written_lines(message)
    if message.reply and message.letter:
        lines = chain(_marked_lines(message.letter), lines, _page_lines(message.letter))
    body = "\n".join(lines)
    # Indented, so that nobody's text can pass for another speaker's heading.
    return "".join([f"{heading}\n", *(f"    {line}\n" for line in body.splitlines())])


def _written_lines(message: Message) -> Iterator[str]:
    yield from (f"[{each.file_name}]" for each in message.attachments)
    yield message.text
    if message.author is Author.COUNSELOR and message.german not in {None, message.text}:
        yield machine_translated_notice(message.language or SOURCE_LANGUAGE)
        yield f"({message.german})"


def _marked_lines(letter: LetterReading) -> Iterator[str]:
    for mark in letter.marks:
        yield f"> {_with_original(mark)}"
    if letter.translated_into:
        yield machine_translated_notice(letter.translated_into)


def _page_lines(letter: LetterReading) -> Iterator[str]:
    for number, page in enumerate(letter.pages, 1):
        if page.text:
            yield f"\n[{number}/{len(letter.pages)}]\n{_with_original(page)}"


def _with_original(words: ReadWords) -> str:
    return f"{words.translation}\n  ({words.text})" if words.translation else words.text


def _reply_lines(reply: Reply) -> Iterator[str]:
    for of_page in by_page(reply.quotes):
        for position, quotes in enumerate(by_heading(of_page)):
            if position:
                yield ">"
            yield from _quoted_lines(quotes)
        source = of_page[0]
        yield ", ".join(str(part) for part in (source.title, source.updated, source.url) if part)
    if reply.message:
        yield reply.message
    for number, choice in enumerate(reply.choices, 1):
        yield f"{number}. " + ", ".join(filter(None, (choice.label, choice.url)))
    for page in reply.related:
        yield "- " + ", ".join(filter(None, (page.title, page.url)))


def _quoted_lines(quotes: list[Quote]) -> Iterator[str]:
    heading, original_heading = quotes[0].heading, quotes[0].original_heading
    if heading:
        yield f"> # {heading}"
    if original_heading not in {None, heading}:
        yield f"  ({original_heading})"
    for quote in quotes:
        yield f"> {quote.text}"
        if quote.machine_translated:
            yield f"  ({quote.original})"
        for link in tappable_links(quote):
            if link.url not in quote.text:
                yield f"  {link.text}: {link.url}"
