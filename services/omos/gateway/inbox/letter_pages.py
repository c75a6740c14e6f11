"""A letter as the desk shows it: each page's picture beside its text, with what is marked in it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from omos.letters.letter import UNSURE
from omos.store.attachments import Attachment
from omos.store.conversations import Message
from omos.store.readings import ReadPage

_UNSURE_WORD = re.compile(rf"((?<!\S)\S*{re.escape(UNSURE)})")


@dataclass(frozen=True, slots=True)
class LetterPage:
    file: Attachment
    # Within its file, from 1.
    number: int
    # None until the letter has been read, and if that failed.
    reading: ReadPage | None


def letter_pages(message: Message) -> list[LetterPage]:
    readings = iter(message.letter.pages if message.letter else ())
    return [
        LetterPage(file, number, next(readings, None))
        for file in message.attachments
        for number in range(1, file.pages + 1)
    ]


def with_marks(
    text: str,
    sentences: Iterable[str | None],
    unsure_label: str,
    shown_as: Callable[[str], str] = str,
) -> Markup:
    """Highlights each of the sentences, however its lines are broken, and each unsure word."""
    longest_first = sorted(filter(None, sentences), key=len, reverse=True)
    patterns = [r"\s+".join(map(re.escape, sentence.split())) for sentence in longest_first]
    pieces = re.split(f"({'|'.join(patterns)})", text) if patterns else [text]
    shown = [_with_doubts(piece, unsure_label, shown_as) for piece in pieces]
    shown[1::2] = [Markup("<mark>%s</mark>") % piece for piece in shown[1::2]]
    return Markup().join(shown)


def _with_doubts(text: str, label: str, shown_as: Callable[[str], str]) -> Markup:
    doubt = Markup('<span class="unsure">%s<span class="visually-hidden"> (%s)</span></span>')
    pieces = list(map(shown_as, _UNSURE_WORD.split(text)))
    pieces[1::2] = [doubt % (word, label) for word in pieces[1::2]]
    return Markup().join(pieces)
