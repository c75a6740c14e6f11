"""Makes of an upload what may be stored and shown."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from omos.domain import InputError
from omos.guide.sources.office import conversion
from omos.letters.admission import (
    MAX_BYTES,
    MAX_MEGAPIXELS,
    MAX_PAGES,
    MediaType,
    Refusal,
    RefusedFileError,
    type_of,
)
from omos.letters.pictures import Picture, decoded, drawn, encoded, undecoded

__all__ = ["CleanFile", "Picture", "check", "clean", "turned"]

# An A4 sheet at 150 dots an inch.
_SHOWN_SIDE = 1754
_REFUSALS = {
    conversion.DAMAGED: Refusal.DAMAGED,
    conversion.ENCRYPTED: Refusal.ENCRYPTED,
    conversion.TOO_DEMANDING: Refusal.TOO_DEMANDING,
    Refusal.TOO_MANY_PAGES: Refusal.TOO_MANY_PAGES,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class CleanFile:
    """A photo as its one page's JPEG, or a PDF as it was sent."""

    media_type: MediaType
    data: bytes
    pages: tuple[Picture, ...]


def clean(data: bytes) -> CleanFile:
    """Decodes in a capped process. A RefusedFileError names the cause."""
    media_type = check(data)
    try:
        found = conversion.convert(__name__, data)
    except InputError as error:
        raise RefusedFileError(_REFUSALS.get(str(error), Refusal.DAMAGED)) from None
    pages = tuple(
        Picture(data=b64decode(whole), thumbnail=b64decode(small), width=width, height=height)
        for whole, small, width, height in found
    )
    if media_type is MediaType.PDF:
        return CleanFile(media_type=media_type, data=data, pages=pages)
    return CleanFile(media_type=MediaType.JPEG, data=pages[0].data, pages=pages)


def check(data: bytes) -> MediaType:
    """The file's type by its content, or a RefusedFileError. It reads headers only."""
    if not data:
        raise RefusedFileError(Refusal.EMPTY)
    if len(data) > MAX_BYTES:
        raise RefusedFileError(Refusal.TOO_LARGE)
    media_type = type_of(data)
    if media_type is not MediaType.PDF:
        width, height = undecoded(data).size
        # A phone's "50 megapixels" are 50.3 million.
        if round(width * height / 1e6) > MAX_MEGAPIXELS:
            raise RefusedFileError(Refusal.TOO_MANY_PIXELS)
    return media_type


def turned(jpeg: bytes, degrees: int) -> Picture:
    """A picture that `clean` has made, turned clockwise."""
    return encoded(decoded(jpeg).rotate(-degrees, expand=True))


def _pictures(data: bytes) -> list[tuple[str, str, int, int]]:
    images = _pdf_pages(data) if type_of(data) is MediaType.PDF else [decoded(data)]
    return [
        (b64encode(each.data).decode(), b64encode(each.thumbnail).decode(), each.width, each.height)
        for each in map(encoded, images)
    ]


def _pdf_pages(data: bytes) -> Iterator[Image.Image]:
    # PDFium stays out of the processes that call `clean`.
    from omos.guide.sources.office.pdf import open_pdf

    document = open_pdf(data)
    if len(document) > MAX_PAGES:
        raise InputError(Refusal.TOO_MANY_PAGES)
    document.init_forms()
    for page in document:
        yield drawn(page, _SHOWN_SIDE)
        page.close()


if __name__ == "__main__":
    conversion.serve(_pictures)
