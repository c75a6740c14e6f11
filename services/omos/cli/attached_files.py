"""The files of `omos ask --attach`, read as the chat reads those of one message."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from omos.domain import Legibility
from omos.files import read_bytes
from omos.letters import tesseract
from omos.letters.admission import MAX_PAGES, Refusal, RefusedFileError
from omos.letters.cleaning import CleanFile, clean
from omos.letters.letter import PageText
from omos.letters.marking import mark
from omos.letters.reading import read_page
from omos.store.readings import LetterReading


@dataclass(frozen=True, slots=True)
class Attached:
    letter: LetterReading
    # File by file.
    pages: Sequence[Sequence[PageText]]

    def as_json(self) -> list[dict[str, object]]:
        starts = accumulate(map(len, self.pages), initial=0)
        return [
            {
                "text": "\n\n".join(page.text for page in own if page.text),
                "marked": [m.text for m in self.letter.marks if 0 <= m.page - start < len(own)],
                "pages": [page.legibility for page in own],
            }
            for own, start in zip(self.pages, starts, strict=False)
        ]

    def readable(self) -> str:
        return "\n".join(f"{', '.join(each.kinds)}: {each.text}" for each in self.letter.marks)


def read_attached(paths: Sequence[Path]) -> Attached:
    files = list(map(_cleaned, paths))
    if sum(len(file.pages) for file in files) > MAX_PAGES:
        raise RefusedFileError(Refusal.TOO_MANY_PAGES, "The letter")
    pages = [[read_page(file.data, index) for index in range(len(file.pages))] for file in files]
    letter = mark([page for own in pages for page in own])
    if Legibility.UNREAD in letter.enclosure.pages and (lack := tesseract.missing()):
        print(f"omos: {lack}", file=sys.stderr)
    return Attached(letter, pages)


def _cleaned(path: Path) -> CleanFile:
    try:
        return clean(read_bytes(path))
    except RefusedFileError as error:
        raise RefusedFileError(error.refusal, str(path)) from None
