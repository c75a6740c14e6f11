"""Picks the words of a letter that are quoted: sender, subject, deadlines, appointments, sums."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from omos.domain import Enclosure, Legibility
from omos.language.sentences import is_left_open, opens_sentence, split_sentences, stops_short
from omos.letters import heading
from omos.letters.cues import is_grave, kinds_of
from omos.letters.figures import DATE, WEEKDAY
from omos.letters.layout import BULLET, SALUTATION
from omos.letters.letter import (
    UNSURE,
    Letter,
    Mark,
    MarkKind,
    PageText,
    Paragraph,
    language_of,
    plain,
)

_PAGE_NUMBER = re.compile(r"\b(?:Seite|Page|Blatt) \d|^\W*\d{1,2}(?: ?/ ?\d{1,2})?\W*$")
_SMALL_PRINT = re.compile(r"IBAN|BIC\b|Bankverbindung|Telefon|Tel\.|Fax\b|www\.|@|zeiten\b|HRB|USt")
_POLITE = re.compile(r"(?:Sie|Ihre?|Am \d)")
_SET_APART = re.compile(rf"(?:am |on )?(?:{WEEKDAY}|{DATE}|\d[\d.,]* ?(?:€|EUR))", re.IGNORECASE)
# Shares of a page's height.
_HEAD, _FOOT = 0.12, 0.85
_TOPIC_SENTENCES = 3
_TOPIC_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class _Run:
    """Text that runs on, and where on which page each part of it begins."""

    text: str
    pages: tuple[tuple[int, int], ...]

    def page_at(self, position: int) -> int:
        return max(page for start, page in self.pages if start <= position)


def mark(pages: Sequence[PageText]) -> Letter:
    text = "\n\n".join(page.text for page in pages if page.paragraphs)
    language = language_of(text)
    first = heading.first_page(pages)
    head = heading.Head.of(pages[first].paragraphs if pages else ())
    named = ((head.sender, MarkKind.SENDER), (head.subject, MarkKind.SUBJECT))
    marks = [Mark(text=words, kinds=(kind,), page=first) for words, kind in named if words]
    sentences = list(_sentences(pages, language))
    marks += _with_figures(sentences, head.written_on)
    opening = (plain(each) for each, page in sentences if page >= first and _is_prose(each))
    topic = (head.subject or "", head.sender or "", *list(opening)[:_TOPIC_SENTENCES])
    enclosure = Enclosure(
        pages=tuple(page.legibility for page in pages) or (Legibility.UNREAD,),
        topic=tuple(plain(each)[:_TOPIC_CHARACTERS] for each in topic) if text else (),
        is_high_stakes=any(is_grave(plain(sentence)) for sentence, _ in sentences),
        is_recognised=any(page.is_recognised for page in pages),
        is_unsure=UNSURE in text,
    )
    return Letter(text=text, language=language, marks=_each_once(marks), enclosure=enclosure)


def _with_figures(sentences: Sequence[tuple[str, int]], written_on: date | None) -> Iterator[Mark]:
    for sentence, page in sentences:
        # An unsure date may only seem to be past.
        if kinds := kinds_of(plain(sentence), None if UNSURE in sentence else written_on):
            yield Mark(text=sentence, kinds=kinds, page=page)


def _each_once(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    by_text: dict[str, Mark] = {}
    for each in marks:
        known = by_text.setdefault(each.text, each)
        kinds = tuple(kind for kind in MarkKind if kind in (*known.kinds, *each.kinds))
        by_text[each.text] = replace(known, kinds=kinds)
    return tuple(by_text.values())


def _sentences(pages: Sequence[PageText], language: str) -> Iterator[tuple[str, int]]:
    for run in _runs(pages, language):
        # The sign's question mark would end a sentence.
        sizes = (len(each.split()) for each in split_sentences(plain(run.text), language))
        words, position = iter(run.text.split()), 0
        for size in sizes:
            sentence = " ".join(word for _, word in zip(range(size), words, strict=False))
            yield (
                BULLET.sub("", sentence, 1) if BULLET.match(sentence) else sentence,
                run.page_at(position),
            )
            position += len(sentence) + 1


def _runs(pages: Sequence[PageText], language: str) -> list[_Run]:
    """A sentence goes on past a date that is set apart, and past the end of a page."""
    runs: list[_Run] = []
    beside: list[_Run] = []
    for number, page in enumerate(pages):
        if not page.paragraphs:
            runs.append(_Run("", ((0, number),)))
        foot = _foot(page.paragraphs)
        for paragraph in page.paragraphs:
            for line in paragraph.text.split("\n"):
                run = _Run(line, ((0, number),))
                if paragraph.is_aside or _is_frame(line, paragraph, number, foot):
                    beside.append(run)
                elif runs and _goes_on(runs[-1], run, language):
                    runs[-1] = _joined(runs[-1], run)
                else:
                    runs.append(run)
    return [run for run in (*runs, *beside) if run.text]


def _foot(paragraphs: Sequence[Paragraph]) -> float:
    """Where the small print begins, whose columns may start a line or two apart."""
    low = (each for each in paragraphs if each.top >= _FOOT and not _is_prose(each.text))
    return min((each.top for each in low if _SMALL_PRINT.search(each.text)), default=2) - 0.03


def _is_frame(line: str, paragraph: Paragraph, page: int, foot: float) -> bool:
    """A page number, a running head or the small print at the foot."""
    if _is_prose(line) or _HEAD < paragraph.top < _FOOT:
        return False
    if _PAGE_NUMBER.search(plain(paragraph.text)):
        return True
    if paragraph.top >= _FOOT:
        return paragraph.top >= foot and not _is_prose(paragraph.text)
    return page > 0 and not line[0].islower() and not _is_closed(line) and len(line.split()) < 9


def _is_prose(text: str) -> bool:
    return sum(word.islower() for word in plain(text).split() if word.isalpha()) >= 4


def _is_closed(text: str) -> bool:
    return text.rstrip(')“”"').endswith((".", "!", "?"))


def _goes_on(before: _Run, run: _Run, language: str) -> bool:
    text, following = plain(before.text), plain(run.text)
    if not text or not following or SALUTATION.match(text) or SALUTATION.match(following):
        return False
    if _is_closed(text):
        return stops_short(text, following, language)
    # A misread full stop must not make one sentence of two.
    if BULLET.match(following) or (opens_sentence(following) and not _POLITE.match(following)):
        return False
    last = text.split()[-1]
    is_open = is_left_open(text) or (last.isalpha() and last.islower() and len(text.split()) > 2)
    if _SET_APART.match(following):
        return is_open or text.endswith(":")
    if re.match(r"(?:Uhrzeit|Zeit|Time|um|at)\b", following) and re.search(DATE, text, re.I):
        return True
    is_next_page = before.pages[-1][1] != run.pages[0][1]
    goes_on = following[0].islower() and not re.match(r"[a-z]\)|\S*(?:@|www\.)", following)
    return goes_on or ((is_open or is_next_page) and _is_prose(text) and not text.endswith(":"))


def _joined(before: _Run, run: _Run) -> _Run:
    is_split = re.search(r"[^\W\d]-$", before.text) and run.text[0].islower()
    text = before.text[:-1] if is_split else f"{before.text} "
    return _Run(text + run.text, (*before.pages, (len(text), run.pages[0][1])))
