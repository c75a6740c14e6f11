"""Reads the pages of a file that `clean` has made."""

import logging

from pydantic import TypeAdapter

from omos.deadlines import seconds_left
from omos.domain import InputError, Legibility
from omos.guide.sources.office.conversion import convert
from omos.letters.letter import PageText

MAX_PAGE_SECONDS = 60
# Tesseract is ended first, or it would outlive the process that started it.
_TESSERACTS_SHARE = 0.9

logger = logging.getLogger(__name__)


def read_page(data: bytes, index: int) -> PageText:
    """A page that passes the cap on time or memory is unread, like one without Tesseract."""
    seconds = seconds_left(MAX_PAGE_SECONDS)
    arguments = (str(index), str(_TESSERACTS_SHARE * seconds))
    try:
        found = convert(f"{__package__}.page_reader", data, *arguments, seconds=seconds)
    except InputError as error:
        logger.warning("A page of a letter was not read: its file %s.", error)
        return PageText(legibility=Legibility.UNREAD)
    return TypeAdapter(PageText).validate_python(found)
