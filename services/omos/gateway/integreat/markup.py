"""Messages as the HTML that the app shows. Whatever a person or a guide wrote stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from urllib.parse import urlsplit

from omos.answering.notices import machine_translated_notice
from omos.chat.quotations import by_heading, by_page, tappable_links, untranslated
from omos.domain import Choice, EmergencyNumber, LineKind, Link, PageLink, Quote, Reply
from omos.gateway.integreat.digit_order import with_digits_in_order
from omos.store.readings import LetterReading, ReadWords

_WEB_ADDRESS = re.compile(r"""(https?://[^\s<>"']*[^\s<>"'.,;:!?)\]،؟])""")
_OWN_NUMBER = re.compile(r"\d{1,3}[.)] ")


def text_html(text: str) -> str:
    return with_digits_in_order(_escaped(text))


def linked_html(text: str) -> str:
    """The text with its web addresses as links, which show where they lead."""
    return with_digits_in_order(_linked(text))


def reply_html(reply: Reply, *, numbered: bool = False) -> str:
    """Quotes, notice and choices, which are `numbered` where a number can pick one."""
    return with_digits_in_order(_reply(reply, numbered=numbered))


def answer_html(reply: Reply, *, numbered: bool = False) -> str:
    """The reply, followed by the quoted pages and the related ones as production lists them."""
    pages: list[Quote | PageLink] = [*reply.quotes, *reply.related]
    links = {page.path: _link(page.url, page.title) for page in pages}
    items = "".join(f"<li>{link}</li>" for link in links.values())
    sources = f"\n<ul>{items}</ul>" if items else ""
    return with_digits_in_order(_reply(reply, numbered=numbered) + sources)


def numbers_html(numbers: Iterable[EmergencyNumber]) -> str:
    return with_digits_in_order(f"<p><small>{'<br>'.join(map(_number_html, numbers))}</small></p>")


def file_html(name: str, url: str = "") -> str:
    return f"<p>\N{PAPERCLIP} {_link(url, name)}</p>"


def marks_html(letter: LetterReading) -> str:
    """The words that are quoted from a letter, each with its original below a translation."""
    parts = [f"<blockquote>{_wording(each)}</blockquote>" for each in letter.marks]
    if letter.translated_into:
        parts.append(
            f"<p><small>{escape(machine_translated_notice(letter.translated_into))}</small></p>"
        )
    return with_digits_in_order("".join(parts))


def letter_html(letter: LetterReading) -> str:
    """The whole text, folded page by page."""
    folded = (
        f"<details><summary>\N{PAGE FACING UP} {number}</summary>{_wording(page)}</details>"
        for number, page in enumerate(letter.pages, 1)
        if page.text
    )
    return with_digits_in_order("".join(folded))


def _wording(words: ReadWords) -> str:
    if words.translation is None:
        return f"<p dir='auto'>{_escaped(words.text)}</p>"
    original = f"<p dir='auto'><small>{_escaped(words.text)}</small></p>"
    return f"<p dir='auto'>{_escaped(words.translation)}</p>{original}"


def _escaped(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _linked(text: str) -> str:
    parts = _WEB_ADDRESS.split(text)
    return "".join(
        _link(part, part) if index % 2 else _escaped(part) for index, part in enumerate(parts)
    )


def _reply(reply: Reply, *, numbered: bool) -> str:
    parts = [_quotes_html(reply.quotes)]
    if reply.message:
        lines = (_notice_line(line, reply.numbers) for line in reply.message.split("\n"))
        parts.append(f"<p>{'<br>'.join(lines)}</p>")
    parts += _choice_paragraphs(reply.choices, numbered=numbered)
    if translated := [quote for quote in reply.quotes if quote.machine_translated]:
        # The original is what to show at an office. It is labelled for the reader there.
        originals = _quotes_html(untranslated(translated))
        parts.append(f"<details dir='auto'><summary>Original</summary>{originals}</details>")
    return "".join(parts)


def _quotes_html(quotes: Sequence[Quote]) -> str:
    """A rule parts the sections. Of several pages, each is named where it begins."""
    pages = by_page(quotes)
    sections = []
    for of_page in pages:
        for position, run in enumerate(by_heading(of_page)):
            first = run[0]
            titles = [_link(first.url, first.title)] if len(pages) > 1 and not position else []
            titles += [f"<strong>{escape(first.heading)}</strong>"] if first.heading else []
            sections.append("".join([*(f"<p>{title}</p>" for title in titles), *_paragraphs(run)]))
    return "<hr>".join(sections)


def _paragraphs(quotes: Iterable[Quote]) -> Iterator[str]:
    for (_, kind), block in groupby(quotes, lambda quote: (quote.block, quote.kind)):
        lines, lost = zip(*map(_line_html, block), strict=True)
        if kind is LineKind.CONTACT:
            # An address in German must not take the direction of the text around it.
            html = "<br>".join(f"<span dir='auto'>{line}</span>" for line in lines)
        elif kind is LineKind.HEADING:
            html = f"<strong>{' '.join(lines)}</strong>"
        else:
            # No <ul>: the one list in a message is that of its sources.
            has_bullet = kind is LineKind.LIST_ITEM and not _OWN_NUMBER.match(lines[0])
            html = ("• " if has_bullet else "") + " ".join(lines)
        below = (f"<br>{_lost_link_html(link)}" for links in lost for link in links)
        yield f"<p>{html}{''.join(below)}</p>"


def _line_html(quote: Quote) -> tuple[str, list[Link]]:
    """The line with its links, and those whose words a translation has lost."""
    placed: dict[int, Link] = {}
    lost = []
    for link in tappable_links(quote):
        found = re.finditer(rf"(?<!\w){re.escape(link.text)}(?!\w)", quote.text)
        taken = {at + offset for at, other in placed.items() for offset in range(len(other.text))}
        free = (match.start() for match in found if taken.isdisjoint(range(*match.span())))
        if (start := next(free, None)) is None:
            lost.append(link)
        else:
            placed[start] = link
    parts, position = [], 0
    for start, link in sorted(placed.items()):
        parts += [_linked(quote.text[position:start]), _anchor(link.url, link.text)]
        position = start + len(link.text)
    return "".join([*parts, _linked(quote.text[position:])]), lost


def _lost_link_html(link: Link) -> str:
    """Its words may be a bare "hier" that the asker cannot read, so it says where it leads."""
    address = urlsplit(link.url)
    target = address.hostname or address.path
    return _anchor(link.url, link.text if target in link.text else f"{link.text} ({target})")


def _choice_paragraphs(choices: Sequence[Choice], *, numbered: bool) -> Iterator[str]:
    for number, choice in enumerate(choices, 1):
        mark = f"<strong>{number}.</strong>" if numbered else "•"
        yield f"<p>{mark} {_link(choice.url, choice.label)}</p>"


def _notice_line(line: str, numbers: Sequence[EmergencyNumber]) -> str:
    for number in numbers:
        if line.startswith(f"{number.label}:"):
            return _number_html(number)
    if not numbers:
        return escape(line)
    any_number = "|".join(re.escape(each.number) for each in numbers)
    parts = re.split(rf"(?<!\d)({any_number})(?!\d)", line)
    return "".join(_call(part) if index % 2 else escape(part) for index, part in enumerate(parts))


def _number_html(number: EmergencyNumber) -> str:
    return f"{escape(number.label)}: {_call(number.number)}"


def _call(number: str) -> str:
    dialled = re.sub(r"[^+\d]", "", number.replace("(0)", ""))
    return f"<a href='tel:{dialled}' dir='ltr'>{escape(number)}</a>"


def _link(url: str, title: str) -> str:
    if not url.startswith(("https://", "http://")):
        return escape(title)
    return f"<a href='{escape(url)}'>{escape(title)}</a>"


def _anchor(url: str, text: str) -> str:
    return f"<a href='{escape(url)}' dir='auto'>{escape(text)}</a>"
