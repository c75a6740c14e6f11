"""Decodes photos and draws PDF pages. Uploads reach this only in a capped process."""

import io
from dataclasses import dataclass
from typing import Any

import pi_heif
from PIL import (
    ExifTags,
    Image,
    ImageFile,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    WebPImagePlugin,
)

from omos.letters.admission import MediaType, Refusal, RefusedFileError, type_of

# An A4 sheet at 300 dots an inch.
LONGEST_SIDE = 3500
# A scrolling screenshot is far higher than a sheet, and would lose its small type.
_MOST_PIXELS = LONGEST_SIDE**2 * 3 // 4
_JPEG_LONGEST_SIDE = 65_000
_THUMBNAIL_SIDE = 480
_QUALITY = 85
_THUMBNAIL_QUALITY = 70
_OPENERS = {
    MediaType.JPEG: JpegImagePlugin.JpegImageFile,
    MediaType.PNG: PngImagePlugin.PngImageFile,
    MediaType.WEBP: WebPImagePlugin.WebPImageFile,
    MediaType.HEIC: pi_heif.HeifImageFile,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Picture:
    """Both are JPEG files with no metadata."""

    data: bytes
    thumbnail: bytes
    width: int
    height: int


def undecoded(photo: bytes) -> ImageFile.ImageFile:
    """With only its header read, and by the one decoder that its content names."""
    opener = _OPENERS[type_of(photo)]
    try:
        image: ImageFile.ImageFile = opener(io.BytesIO(photo))
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise RefusedFileError(Refusal.DAMAGED) from None
    return image


def decoded(photo: bytes, mode: str = "RGB") -> Image.Image:
    """Upright as far as the camera has recorded it, and no larger than reading needs."""
    image: Image.Image = undecoded(photo)
    width, height = image.size
    scale = min(1, (_MOST_PIXELS / (width * height)) ** 0.5, _JPEG_LONGEST_SIDE / max(image.size))
    side = round(scale * max(image.size))
    image.draft(mode, (round(scale * width) or 1, round(scale * height) or 1))
    # Pillow would write the other entries anew, and fail on a camera's malformed one.
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # Sixteen bits, which a plain conversion would clip to white.
        image = image.point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        image, see_through = Image.new(mode, image.size, "white"), image.convert("RGBA")
        image.paste(see_through, mask=see_through)
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((side, side), Image.Resampling.HAMMING)
    return image


def drawn(page: Any, longest_side: int) -> Image.Image:
    image: Image.Image = page.render(scale=longest_side / max(page.get_size())).to_pil()
    return image.convert("RGB")


def encoded(image: Image.Image) -> Picture:
    # Only the pixels, since Pillow would write a comment that it has read.
    bare = image.copy()
    bare.info = {}
    data = _jpeg(bare, _QUALITY)
    bare.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    thumbnail = _jpeg(bare, _THUMBNAIL_QUALITY)
    return Picture(data=data, thumbnail=thumbnail, width=image.width, height=image.height)


def _jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()
