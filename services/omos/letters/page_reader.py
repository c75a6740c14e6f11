"""Reads one page. It runs as a capped process, which `read_page` starts."""

from dataclasses import asdict
from typing import Any

from PIL import Image

from omos.deadlines import deadline
from omos.domain import Legibility
from omos.guide.sources.office.conversion import serve
from omos.guide.sources.office.pdf import open_pdf
from omos.letters import tesseract
from omos.letters.admission import MediaType, type_of
from omos.letters.layout import paragraphs
from omos.letters.letter import PageText
from omos.letters.pdf_text import own_lines
from omos.letters.pictures import LONGEST_SIDE, decoded, drawn

# The smallest print fills a page with half as many.
_MOST_CHARACTERS = 30_000


def page_text(data: bytes, index: int) -> PageText:
    if type_of(data) is not MediaType.PDF:
        return _recognised(decoded(data, "L"))
    document = open_pdf(data)
    document.init_forms()
    if document.formenv:
        # What was typed into a form's fields is no text of the page before this.
        document[index].flatten()
    page = document[index]
    if lines := own_lines(page):
        read = PageText(legibility=Legibility.READ, paragraphs=paragraphs(lines))
        return (
            read if len(read.text) <= _MOST_CHARACTERS else PageText(legibility=Legibility.UNREAD)
        )
    return _recognised(drawn(page, LONGEST_SIDE))


def _recognised(picture: Image.Image) -> PageText:
    if tesseract.missing():
        return PageText(legibility=Legibility.UNREAD)
    # A page with its own text need not wait for SciPy.
    from omos.letters.recognition import recognised

    return recognised(picture)


def _serve(data: bytes, index: str, seconds: str) -> dict[str, Any]:
    with deadline(float(seconds)):
        return asdict(page_text(data, int(index)))


if __name__ == "__main__":
    serve(_serve)
