"""What a file must be to be taken."""

from enum import StrEnum

from omos.domain import InputError

MAX_MEGABYTES = 15
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_MEGAPIXELS = 50
MAX_PAGES = 20

_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")


class MediaType(StrEnum):
    JPEG = "image/jpeg"
    PNG = "image/png"
    WEBP = "image/webp"
    HEIC = "image/heic"
    PDF = "application/pdf"


class Refusal(StrEnum):
    EMPTY = "file_empty"
    TOO_LARGE = "file_too_large"
    UNSUPPORTED = "file_unsupported"
    TOO_MANY_PIXELS = "too_many_pixels"
    TOO_MANY_PAGES = "too_many_pages"
    ENCRYPTED = "file_encrypted"
    DAMAGED = "file_damaged"
    TOO_DEMANDING = "file_too_demanding"


_CAUSES = {
    Refusal.EMPTY: "is empty; choose it again",
    Refusal.TOO_LARGE: f"is larger than {MAX_MEGABYTES} MB; send a smaller one",
    Refusal.UNSUPPORTED: "is neither a photo (JPEG, PNG, WebP, HEIC) nor a PDF; send one of these",
    Refusal.TOO_MANY_PIXELS: f"has more than {MAX_MEGAPIXELS} megapixels; send a smaller photo",
    Refusal.TOO_MANY_PAGES: f"has more than {MAX_PAGES} pages; send the pages that matter",
    Refusal.ENCRYPTED: "is encrypted with a password; send a copy without one, or photos",
    Refusal.DAMAGED: "is damaged or incomplete; save it again, or take a new photo",
    Refusal.TOO_DEMANDING: "takes too much time or memory to open; send photos of its pages",
}


class RefusedFileError(InputError):
    def __init__(self, refusal: Refusal, name: str = "The file") -> None:
        super().__init__(f"{name} {_CAUSES[refusal]}.")
        self.refusal = refusal
        self.code = refusal.value


def type_of(data: bytes) -> MediaType:
    if data.startswith(b"\xff\xd8\xff"):
        return MediaType.JPEG
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return MediaType.PNG
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return MediaType.WEBP
    if data[4:8] == b"ftyp" and any(brand in data[8:64] for brand in _HEIC_BRANDS):
        return MediaType.HEIC
    # Portals put a few bytes before a PDF, but a web page that holds one is none.
    before, signature, _ = data[:1024].partition(b"%PDF-")
    if signature and b"<" not in before and not before.startswith(b"PK"):
        return MediaType.PDF
    raise RefusedFileError(Refusal.UNSUPPORTED)
