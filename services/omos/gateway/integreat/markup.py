"""Messages as the HTML that the app shows. Whatever a person or a guide wrote stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from omos.domain import EmergencyNumber, LineKind, PageLink, Quote, Reply

_WEB_ADDRESS = re.compile(r"""(https?://[^\s<>"']*[^\s<>"'.,;:!?)\]،؟])""")


def text_html(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def linked_html(text: str) -> str:
    """The text with its web addresses as links, which show where they lead."""
    parts = _WEB_ADDRESS.split(text)
    return "".join(
        _link(part, part) if index % 2 else text_html(part) for index, part in enumerate(parts)
    )


def reply_html(reply: Reply) -> str:
    """The quotes and the notice, without the list of sources."""
    parts = list(_paragraphs(reply.quotes, originals=False))
    if reply.message:
        lines = (_notice_line(line, reply.numbers) for line in reply.message.split("\n"))
        parts.append(f"<p>{'<br>'.join(lines)}</p>")
    if translated := [quote for quote in reply.quotes if quote.machine_translated]:
        # The original is what to show at an office. It is labelled for the reader there.
        originals = "".join(_paragraphs(translated, originals=True))
        parts.append(f"<details dir='auto'><summary>Original</summary>{originals}</details>")
    return "".join(parts)


def answer_html(reply: Reply) -> str:
    """The reply, followed by the quoted pages and the related ones as production lists them."""
    pages: list[Quote | PageLink] = [*reply.quotes, *reply.related]
    links = {page.path: _link(page.url, page.title) for page in pages}
    items = "".join(f"<li>{link}</li>" for link in links.values())
    return reply_html(reply) + (f"\n<ul>{items}</ul>" if items else "")


def _paragraphs(quotes: Iterable[Quote], *, originals: bool) -> Iterator[str]:
    for (_, _, kind), block in groupby(quotes, lambda quote: (quote.path, quote.block, quote.kind)):
        lines = [linked_html(quote.original if originals else quote.text) for quote in block]
        if kind is LineKind.CONTACT:
            # In right-to-left text, the groups of a phone number would change places.
            html = "<br>".join(f"<span dir='auto'>{line}</span>" for line in lines)
        elif kind is LineKind.HEADING:
            html = f"<strong>{' '.join(lines)}</strong>"
        else:
            # No <ul>: the one list in a message is that of its sources.
            html = ("• " if kind is LineKind.LIST_ITEM else "") + " ".join(lines)
        yield f"<p>{html}</p>"


def _notice_line(line: str, numbers: Sequence[EmergencyNumber]) -> str:
    for number in numbers:
        if line.startswith(f"{number.label}:"):
            dialled = re.sub(r"[^+\d]", "", number.number.replace("(0)", ""))
            call = f"<a href='tel:{dialled}' dir='ltr'>{escape(number.number)}</a>"
            return f"{escape(number.label)}: {call}"
    return escape(line)


def _link(url: str, title: str) -> str:
    if not url.startswith(("https://", "http://")):
        return escape(title)
    return f"<a href='{escape(url)}'>{escape(title)}</a>"
