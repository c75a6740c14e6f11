"""A letter's sentences, whole across lines, paragraphs and pages."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from omos.language.sentences import is_left_open, opens_sentence, split_sentences, stops_short
from omos.letters.figures import DATE, WEEKDAY
from omos.letters.layout import BULLET, SALUTATION
from omos.letters.letter import (
    PageText,
    PrintedParagraph,
    plain,
)

_PAGE_NUMBER = re.compile(r"\b(?:Seite|Page|Blatt) \d|^\W*\d{1,2}(?: ?/ ?\d{1,2})?\W*$")
_SMALL_PRINT = re.compile(r"IBAN|BIC\b|Bankverbindung|Telefon|Tel\.|Fax\b|www\.|@|zeiten\b|HRB|USt")
_POLITE = re.compile(r"(?:Sie|Ihre?|Am \d)")
_SET_APART = re.compile(rf"(?:am |on )?(?:{WEEKDAY}|{DATE}|\d[\d.,]* ?(?:€|EUR))", re.IGNORECASE)
# Shares of a page's height.
_HEAD, _FOOT = 0.12, 0.85
# In characters. Longer ones are no sentences, and searching them would take too long.
_LONGEST_SENTENCE = 1200


@dataclass(frozen=True, slots=True)
class _Run:
    """Text that runs on, and where on which page each part of it begins."""

    text: str
    pages: tuple[tuple[int, int], ...]

    def page_at(self, position: int) -> int:
        return max(page for start, page in self.pages if start <= position)


def sentences(pages: Sequence[PageText], language: str) -> Iterator[tuple[str, int]]:
    """Each with the position of the page on which it begins."""
    for run in _runs(pages, language):
        words, position = iter(run.text.split()), 0
        # The sign's question mark would end a sentence.
        for bare in split_sentences(plain(run.text), language):
            whole = " ".join(islice(words, len(bare.split())))
            text = whole[bullet.end() :] if (bullet := BULLET.match(whole)) else whole
            for part in textwrap.wrap(text, _LONGEST_SENTENCE, break_on_hyphens=False):
                yield part, run.page_at(position)
            position += len(whole) + 1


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


def _foot(paragraphs: Sequence[PrintedParagraph]) -> float:
    """Where the small print begins, whose columns may start a line or two apart."""
    low = (each for each in paragraphs if each.top >= _FOOT and not _is_prose(each.text))
    return min((each.top for each in low if _SMALL_PRINT.search(each.text)), default=2) - 0.03


def _is_frame(line: str, paragraph: PrintedParagraph, page: int, foot: float) -> bool:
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
    if (
        len(text) > _LONGEST_SENTENCE * 3
        or not text
        or not following
        or SALUTATION.match(text)
        or SALUTATION.match(following)
    ):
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
