"""Small files to attach, and a newcomer's ways of sending them."""

import random
from functools import cache
from io import BytesIO
from urllib.parse import quote
from uuid import uuid4

import pytest
from PIL import ExifTags, Image

from omos.letters.cleaning import clean
from omos.letters.reading import read_page
from tests.support.office_files import pdf, printed

CAMERA = "Kamera von Amina"
DEADLINE = "Bitte reichen Sie den Mietvertrag bis zum 15.03.2027 ein."
APPEAL = "Gegen diesen Bescheid kann innerhalb eines Monats Widerspruch erhoben werden."

_clean_once, _read_once = cache(clean), cache(read_page)


def letter(*lines):
    head = ("Jobcenter Musterstadt", "Sehr geehrte Frau Beispiel,")
    return b"".join(printed(line, 760 - 60 * row) for row, line in enumerate((*head, *lines)))


LETTER = pdf(letter(DEADLINE), printed("Mit freundlichen Grüßen, Ihr Jobcenter Musterstadt", 700))
REJECTION = pdf(letter("Ihr Antrag wird abgelehnt.", "Rechtsbehelfsbelehrung", APPEAL))


@cache
def photo():
    """Noise, which tells where and with what it was taken."""
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = CAMERA
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (48.0, 22.0, 0.0)}
    file = BytesIO()
    Image.frombytes("L", (160, 120), random.Random(1).randbytes(160 * 120)).save(
        file, "JPEG", exif=exif
    )
    return file.getvalue()


@pytest.fixture(autouse=True)
def files_cleaned_once(monkeypatch):
    """Cleaning and reading start a process each, so the tests share what they made of a file."""
    monkeypatch.setattr("omos.chat.letter_jobs.read_page", _read_once)
    monkeypatch.setattr("omos.chat.uploads.clean", _clean_once)


def upload(newcomer, data, upload_id=None, name="", **query):
    return newcomer.client.request(
        "PUT",
        f"/api/v1/conversation/uploads/{upload_id or uuid4().hex}",
        content=data,
        headers=newcomer.headers | {"OMoS-File-Name": quote(name)},
        params=query,
    )


def send_files(newcomer, *files, text="", name="", **fields):
    ids = [uuid4().hex for _ in files]
    for upload_id, data in zip(ids, files, strict=True):
        upload(newcomer, data, upload_id, name).raise_for_status()
    return newcomer.send(text, uploads=ids, **fields)
