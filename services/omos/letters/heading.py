"""What stands above a letter's text: who wrote it, when, and about what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from omos.letters.figures import DATE, day_of
from omos.letters.layout import SALUTATION
from omos.letters.letter import UNSURE, PageText, PrintedParagraph, plain

_OFFICE = re.compile(
    r"amt\b|ämter|behörde|center|agentur|kasse\b|gericht\b|schule\b|gymnasium|universität|werke?\b"
    r"|service\b|versicherung|verwaltung|anwalt|anwält|kanzlei|inkasso|polizei|bank\b|klinik|praxis"
    r"|^(?:stadt|gemeinde|markt|regierung|kita)\b|kreis\b|stadt\b.|zentrum|stelle\b|genossenschaft"
    r"|kindergarten|kammer\b|vollzieher|\b(?:gmbh|mbh|ag|kg|eg|e\. ?v|ltd|aok|bkk|ikk)\b"
    r"|office|agency|authority|university|school|council|court|insurance|department",
    re.IGNORECASE,
)
_ADDRESSEE = re.compile(r"(?:Herrn?|Frau|Familie|Eheleute|An|Mr|Mrs|Ms)\b")
_SUBJECT_LABEL = re.compile(r"(?:Betreff|Betrifft|Betr|Subject|Re)\b[.:]+ ", re.IGNORECASE)
_PARTICULARS = re.compile(
    r"^(?:\w+ )?[\w./-]*(?:zeichen|nummer|nr\b|datum|tel\b|telefon|fax|mail|zimmer|durchwahl|seite"
    r"|bearbeit\w+|ansprechp\w+|zeiten|date|phone|ref\w*|page|az)\b|@|www\.|^\d{5} |postfach"
    rf"|(?:stra(?:ß|ss)e|str\.|weg|platz|allee|ring|gasse) \d"
    rf"|^(?:\S+ ){{0,3}}\S+, (?:den )?{DATE}$",
    re.IGNORECASE,
)
_OWN_DATE = re.compile(
    rf"^(?:(?:Datum|Date):? |(?:[^\W\d]+[ -]){{0,2}}[^\W\d]+, (?:den )?)?({DATE})$", re.IGNORECASE
)
_TOWN = re.compile(r"^\d{5} [A-ZÄÖÜ]", re.MULTILINE)
_BETWEEN_PARTS = re.compile(r" ?[·•|] ?| [-–—*+»] |, ")
_SENTENCE_END = re.compile(r"[.:]$|[a-zäöüß]{5}\. [A-ZÄÖÜ]")
_LONGEST_SUBJECT = 250


@dataclass(frozen=True, slots=True, kw_only=True)
class LetterHead:
    sender: str | None
    subject: str | None
    written_on: date | None

    @classmethod
    def of(cls, paragraphs: Sequence[PrintedParagraph]) -> Self:
        greeted = _salutation_at(paragraphs)
        end = _prose_at(paragraphs) if greeted is None else greeted
        head = paragraphs[:end]
        sender, margin = _sender(head), (each for each in paragraphs if each.is_aside)
        return cls(
            sender=sender, subject=_subject(head, sender), written_on=_written_on([*head, *margin])
        )


def first_pages(pages: Sequence[PageText]) -> list[int]:
    """Photos may come in any order, and be of more than one letter."""
    greeted = [i for i, page in enumerate(pages) if _salutation_at(page.paragraphs) is not None]
    return greeted or [i for i, page in enumerate(pages) if page.paragraphs][:1]


def _salutation_at(paragraphs: Sequence[PrintedParagraph]) -> int | None:
    return next((i for i, each in enumerate(paragraphs) if SALUTATION.match(each.text)), None)


def _prose_at(paragraphs: Sequence[PrintedParagraph]) -> int:
    def is_prose(paragraph: PrintedParagraph) -> bool:
        is_sentence = _SENTENCE_END.search(paragraph.text) and not paragraph.stands_out
        return bool(is_sentence) and sum(map(str.islower, paragraph.text.split())) >= 3

    return next((i for i, each in enumerate(paragraphs) if is_prose(each)), len(paragraphs))


def _sender(head: Sequence[PrintedParagraph]) -> str | None:
    """The first line that names an office or a firm, else the first that names anyone."""
    lines = [
        line
        for paragraph in head
        if not _ADDRESSEE.match(paragraph.text)
        for line in paragraph.text.split("\n")
    ]
    names = [_BETWEEN_PARTS.split(line)[0] if re.search(r"\d", line) else line for line in lines]
    names = [n for n in names if re.search(r"[^\W\d]{3}", n) and not _PARTICULARS.search(plain(n))]
    if names and head[0].stands_out and head[0].text.startswith(names[0]):
        # A long name is set in two lines.
        is_open = names[0].split()[-1].islower() or (names[1:] and names[1][0].islower())
        names[:1] = [" ".join(names[:2])] if is_open else names[:1]
    offices = (name for name in names[:4] if _OFFICE.search(plain(name)))
    return next(offices, names[0] if names and len(head) > 1 else None)


def _subject(head: Sequence[PrintedParagraph], sender: str | None) -> str | None:
    """What is labelled so, else the last that stands out, else the last above the text."""
    found: list[tuple[bool, str]] = []
    for paragraph in (each for each in head if not each.is_aside):
        lines = paragraph.text.split("\n")
        if labelled := next(filter(_SUBJECT_LABEL.match, lines), None):
            return labelled
        is_letterhead = paragraph is head[0] and sender and sender.startswith(lines[0])
        if is_letterhead or _ADDRESSEE.match(paragraph.text) or _TOWN.search(paragraph.text):
            found = []
        elif text := " ".join(line for line in lines if _may_be_a_subject(plain(line))):
            found.append((paragraph.stands_out, text))
    fitting = [each for each in found[-3:] if len(each[1]) <= _LONGEST_SUBJECT]
    return max(reversed(fitting), key=lambda each: each[0], default=(False, None))[1]


def _may_be_a_subject(line: str) -> bool:
    is_particular = (
        _PARTICULARS.match(line) or _OWN_DATE.match(line) or re.search(r"\b\d{5} [A-Z]", line)
    )
    has_words = re.search(r"[^\W\d]{4}", line) and not re.search(r"\w: [\d ()/+-]{7,}$", line)
    return bool(has_words) and not is_particular


def _written_on(head: Sequence[PrintedParagraph]) -> date | None:
    """The earliest, since a wrong one that is too late would hide a deadline."""
    lines = (line for each in head for line in each.text.split("\n") if UNSURE not in line)
    days = (day_of(found[1]) for line in lines if (found := _OWN_DATE.match(line)))
    return min(filter(None, days), default=None)
