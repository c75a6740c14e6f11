import io
import struct
import zlib
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from omos.guide.sources.office import conversion
from omos.letters.admission import MAX_BYTES, MediaType, Refusal, RefusedFileError
from omos.letters.cleaning import check, clean, turned
from tests.support.office_files import LOCKED, pdf, printed

PAGE = printed("Guten Tag", 700)


def sideways(kind):
    """Its black corner belongs at the upper right."""
    if kind == "HEIC":
        return Path(__file__).with_name("sideways.heic").read_bytes()
    image = Image.new("RGB", (128, 64), "white")
    image.paste("black", (0, 0, 32, 32))
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "PhoneMaker"})
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (48.0, 22.0, 5.0)})
    return saved(image, kind, exif=exif, comment=b"PhoneMaker", xmp=b"<x>PhoneMaker</x>")


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png_claiming(width, height):
    data = saved(Image.new("1", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def refusal(step, data):
    with pytest.raises(RefusedFileError) as raised:
        step(data)
    return raised.value.refusal


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIC"])
def test_a_photo_is_stored_upright_and_with_nothing_but_its_pixels(kind):
    upload = sideways(kind)

    file = clean(upload + b"<script>PhoneMaker</script>" * (kind == "JPEG"))

    image = Image.open(io.BytesIO(file.data))
    assert check(upload) is MediaType[kind]
    assert (file.media_type, image.format, image.size) == (MediaType.JPEG, "JPEG", (64, 128))
    assert image.convert("L").getpixel((50, 10)) < 50
    assert not image.getexif()
    assert b"PhoneMaker" in upload
    assert b"PhoneMaker" not in file.data + file.pages[0].thumbnail


@pytest.mark.parametrize(("mode", "colour", "level"), [("RGBA", 0, 255), ("I;16", 32768, 128)])
def test_transparency_and_sixteen_bits_keep_their_look(mode, colour, level):
    file = clean(saved(Image.new(mode, (8, 8), colour), "PNG"))

    assert Image.open(io.BytesIO(file.data)).convert("L").getpixel((4, 4)) == level


def test_a_picture_is_turned_clockwise():
    image = Image.new("L", (64, 32), "white")
    image.paste("black", (0, 0, 16, 16))

    picture = turned(saved(image, "JPEG"), 90)

    assert Image.open(io.BytesIO(picture.data)).convert("L").getpixel((25, 5)) < 50


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", Refusal.EMPTY),
        (b"%PDF-" + bytes(MAX_BYTES), Refusal.TOO_LARGE),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', Refusal.UNSUPPORTED),
        (b"<html><script></script>" + pdf(PAGE), Refusal.UNSUPPORTED),
        (b"GIF89a" + bytes(20), Refusal.UNSUPPORTED),
        (b"\xff\xd8\xff" + bytes(20), Refusal.DAMAGED),
        (sideways("HEIC")[:60], Refusal.DAMAGED),
        (png_claiming(7200, 7200), Refusal.TOO_MANY_PIXELS),
        (png_claiming(100_000, 100_000), Refusal.TOO_MANY_PIXELS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_quick_check_names_the_cause(data, cause):
    assert refusal(check, data) is cause


def test_a_phones_fifty_megapixels_are_within_the_limit():
    assert check(png_claiming(8192, 6144)) is MediaType.PNG


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(PAGE, trailer=LOCKED), Refusal.ENCRYPTED),
        (pdf(PAGE)[:-200], Refusal.DAMAGED),
        (pdf(*[PAGE] * 21), Refusal.TOO_MANY_PAGES),
        (saved(Image.radial_gradient("L"), "JPEG")[:-900], Refusal.DAMAGED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cleaning_names_the_cause(data, cause):
    assert refusal(clean, data) is cause


def test_a_pdf_is_kept_with_a_picture_of_each_page():
    file = clean(pdf(PAGE, PAGE))

    assert file.data == pdf(PAGE, PAGE)
    assert [Image.open(io.BytesIO(page.data)).height for page in file.pages] == [1754, 1754]


def test_cleaning_ends_at_the_cap_on_time(monkeypatch):
    monkeypatch.setattr(conversion, "MAX_SECONDS", 0.001)

    assert refusal(clean, pdf(PAGE)) is Refusal.TOO_DEMANDING
