"""How a reply's quotes are grouped and linked, wherever the server shows them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from omos.domain import Link, Quote, Reply
from omos.store.readings import LetterReading

_TAPPABLE = ("http://", "https://", "mailto:", "tel:")


def by_page(quotes: Iterable[Quote]) -> list[list[Quote]]:
    return [list(run) for _, run in groupby(quotes, lambda quote: quote.path)]


def by_heading(quotes: Iterable[Quote]) -> list[list[Quote]]:
    """Runs of lines under one heading. They may be for different groups, so never join two."""
    # A translation may give two headings the same words.
    runs = groupby(quotes, lambda quote: (quote.path, quote.heading, quote.original_heading))
    return [list(run) for _, run in runs]


def untranslated(quotes: Iterable[Quote]) -> list[Quote]:
    return [
        replace(quote, text=quote.original, heading=quote.original_heading or quote.heading)
        for quote in quotes
    ]


def tappable_links(quote: Quote) -> list[Link]:
    return [link for link in quote.links if link.url.lower().startswith(_TAPPABLE)]


def plain_text(reply: Reply, letter: LetterReading | None = None) -> str:
    """For clients that show nothing else."""
    parts = [f"> {each.translation or each.text}" for each in letter.marks] if letter else []
    parts += [
        "\n".join(filter(None, (run[0].heading, *(quote.text for quote in run))))
        for run in by_heading(reply.quotes)
    ]
    choices = (f"{number}. {choice.label}" for number, choice in enumerate(reply.choices, 1))
    return "\n".join(filter(None, ("\n\n".join(parts), reply.message, *choices)))
