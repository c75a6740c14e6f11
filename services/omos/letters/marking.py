"""Picks the words of a letter that are quoted: sender, subject, deadlines, appointments, sums."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate

from omos.domain import Enclosure, Legibility
from omos.letters.cues import kinds_of
from omos.letters.heading import LetterHead, first_pages
from omos.letters.letter import UNSURE, PageText, language_of, plain
from omos.letters.prose import sentences
from omos.letters.stakes import is_grave
from omos.store.readings import LetterReading, MarkKind, ReadMark, ReadPage

_SENTENCE = re.compile(r" [a-zäöü]+ .*[.:!?]$")
_TOPIC_SENTENCES = 3
_TOPIC_CHARACTERS = 300
# Nobody reads more quotes, and each is translated before the reply goes out.
_MOST_SENTENCES = 30
# Twenty closely printed pages have fewer. Marking runs under no cap on time.
_MOST_CHARACTERS = 150_000


def mark(pages: Sequence[PageText]) -> LetterReading:
    whole = tuple(
        ReadPage(text=page.text, legibility=page.legibility, is_recognised=page.is_recognised)
        for page in pages
    )
    text = "\n\n".join(page.text for page in pages if page.paragraphs)
    language = language_of(text)
    if len(text) > _MOST_CHARACTERS:
        pages = [_beginning(page, _MOST_CHARACTERS // len(pages)) for page in pages]
    heads = {number: LetterHead.of(pages[number].paragraphs) for number in first_pages(pages)}
    marks = [
        ReadMark(text=words, kinds=(kind,), page=number)
        for number, head in heads.items()
        for words, kind in ((head.sender, MarkKind.SENDER), (head.subject, MarkKind.SUBJECT))
        if words
    ]
    found = list(sentences(pages, language))
    written_on = min((head.written_on for head in heads.values() if head.written_on), default=None)
    marks += _most_pressing(list(_with_figures(found, written_on)))
    enclosure = Enclosure(
        pages=tuple(page.legibility for page in pages) or (Legibility.UNREAD,),
        topic=_topic(heads, found),
        is_high_stakes=any(is_grave(plain(sentence)) for sentence, _ in found),
        is_unsure=UNSURE in text,
    )
    return LetterReading(
        language=language, marks=_each_once(marks), pages=whole, enclosure=enclosure
    )


def _beginning(page: PageText, characters: int) -> PageText:
    """Every page keeps a share, since the instructions on appeal come last."""
    starts = accumulate((len(each.text) for each in page.paragraphs), initial=0)
    kept = (
        replace(each, text=each.text[: characters - start].rsplit(" ", 1)[0])
        if start + len(each.text) > characters
        else each
        for each, start in zip(page.paragraphs, starts, strict=False)
        if start < characters
    )
    return replace(page, paragraphs=tuple(kept))


def _most_pressing(marks: Sequence[ReadMark]) -> list[ReadMark]:
    """Sums give way first, and a grave deadline last. The letter's order stays."""

    def rank(each: ReadMark) -> tuple[bool, bool]:
        return each.kinds == (MarkKind.SUM,), not is_grave(plain(each.text))

    kept = set(sorted(dict.fromkeys(marks), key=rank)[:_MOST_SENTENCES])
    return [each for each in marks if each in kept]


def _topic(heads: Mapping[int, LetterHead], found: Sequence[tuple[str, int]]) -> tuple[str, ...]:
    if not heads:
        return ()
    first, head = next(iter(heads.items()))
    opening = [text for text, page in found if page >= first and _SENTENCE.search(plain(text))]
    parts = (head.subject or "", head.sender or "", *opening[:_TOPIC_SENTENCES])
    return tuple(plain(part)[:_TOPIC_CHARACTERS] for part in parts)


def _with_figures(
    sentences: Sequence[tuple[str, int]], written_on: date | None
) -> Iterator[ReadMark]:
    for sentence, page in sentences:
        # An unsure date may only seem to be past.
        if kinds := kinds_of(plain(sentence), None if UNSURE in sentence else written_on):
            yield ReadMark(text=sentence, kinds=kinds, page=page)


def _each_once(marks: Sequence[ReadMark]) -> tuple[ReadMark, ...]:
    by_text: dict[tuple[str, int], ReadMark] = {}
    for each in marks:
        known = by_text.setdefault((each.text, each.page), each)
        kinds = tuple(kind for kind in MarkKind if kind in (*known.kinds, *each.kinds))
        by_text[each.text, each.page] = replace(known, kinds=kinds)
    return tuple(by_text.values())
