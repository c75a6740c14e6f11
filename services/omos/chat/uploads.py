"""Takes a file in. Only what cleaning leaves of it is ever stored."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from sqlalchemy import Connection

from omos.answering.notices import files as file_notices
from omos.chat.arrivals import Limits, OverloadedError
from omos.chat.consent import Consent, settle_consent
from omos.deadlines import seconds_left
from omos.domain import InputError, OmosError
from omos.letters.admission import RefusedFileError
from omos.letters.cleaning import Picture, clean
from omos.regions.region_settings import get_region_settings
from omos.store.attachments import (
    FILE_PART,
    JPEG,
    Attachment,
    UnsavedFile,
    add_file,
    delete_file,
    ending_of,
    files_of,
    page_part,
)
from omos.store.conversations import Conversation, get_conversation, lock_conversation
from omos.store.database import ConflictError

# For the newcomer and for the counselors, each.
MAX_FILES = 60
MAX_STORED_MEGABYTES = 100
# From a file's last byte: waiting for its turn, cleaning and storing it.
FILE_SECONDS = 45

_TURN_SECONDS = 10
_NAME_CHARACTERS = 80
_KNOWN_ENDINGS = frozenset({".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".pdf"})
# Decoding takes much memory, and each file that waits for it one of the threads that answer
# requests. Messages must always find one.
_decoding = threading.Semaphore(2)
_in_hand = threading.Semaphore(10)


class AttachmentsOffError(OmosError):
    code = "attachments_off"


class TooManyFilesError(InputError):
    code = "too_many_files"


def admit_upload(
    db: Connection, conversation: Conversation, limits: Limits, address: str, consent: Consent
) -> None:
    """All that can refuse a newcomer's file before it has been received."""
    lock_conversation(db, conversation.id)
    check_room(db, conversation, None)
    settle_consent(db, conversation, consent)
    limits.files_per_conversation.spend(db, conversation.id)
    limits.files_per_address.spend(db, address)


def prepare_file(data: bytes, name: str | None) -> UnsavedFile:
    """Slow, so call it outside any transaction. Raises a RefusedFileError that names the cause."""
    with _turn(_in_hand, 0), _turn(_decoding, seconds_left(_TURN_SECONDS)):
        cleaned = clean(data)
    parts = {} if cleaned.media_type == JPEG else {FILE_PART: cleaned.data}
    for page, picture in enumerate(cleaned.pages, 1):
        parts |= picture_parts(page, picture)
    return UnsavedFile(
        name=_harmless(name or "", ending_of(cleaned.media_type)),
        media_type=str(cleaned.media_type),
        pages=len(cleaned.pages),
        size_bytes=len(cleaned.data),
        parts=parts,
    )


def picture_parts(page: int, picture: Picture) -> dict[str, bytes]:
    return {page_part(page): picture.data, page_part(page, small=True): picture.thumbnail}


def keep_upload(
    db: Connection,
    conversation_id: int,
    upload_id: str,
    file: UnsavedFile,
    *,
    account_id: int | None = None,
) -> Attachment:
    """Store the file, unsent. Under an id that is taken, the first file stays."""
    lock_conversation(db, conversation_id)
    if kept := uploaded(db, conversation_id, upload_id, account_id=account_id):
        return kept
    check_room(db, get_conversation(db, conversation_id), account_id, file.stored_bytes)
    return add_file(db, conversation_id, upload_id, file, account_id)


def uploaded(
    db: Connection, conversation_id: int, upload_id: str, *, account_id: int | None = None
) -> Attachment | None:
    for each in files_of(db, conversation_id):
        if each.upload_id == upload_id:
            if each.account_id != account_id:
                raise ConflictError("Another file has this id; give each its own.")
            return each
    return None


def unsent_uploads(
    db: Connection, conversation_id: int, *, account_id: int | None = None
) -> list[Attachment]:
    files = files_of(db, conversation_id)
    return [each for each in files if each.message_id is None and each.account_id == account_id]


def drop_upload(
    db: Connection, conversation_id: int, upload_id: str, *, account_id: int | None = None
) -> None:
    """A file that has been sent stays."""
    lock_conversation(db, conversation_id)
    for each in unsent_uploads(db, conversation_id, account_id=account_id):
        if each.upload_id == upload_id:
            delete_file(db, each)


def check_room(
    db: Connection, conversation: Conversation, account_id: int | None, size_bytes: int = 0
) -> None:
    check_switch(db, conversation.region)
    is_staff = account_id is not None
    held = [f for f in files_of(db, conversation.id) if (f.account_id is not None) == is_staff]
    total_bytes = size_bytes + sum(each.stored_bytes for each in held)
    if len(held) >= MAX_FILES or total_bytes > MAX_STORED_MEGABYTES * 2**20:
        raise TooManyFilesError(
            f"A conversation takes at most {MAX_FILES} files and {MAX_STORED_MEGABYTES} MB from "
            "each side; go on in words."
        )


def check_switch(db: Connection, region: str) -> None:
    if not get_region_settings(db, region).attachments:
        raise AttachmentsOffError("This region takes no files; send the message without them.")


def refusal_notice(error: Exception | None, language: str) -> str | None:
    """Why a file was refused, for whoever sent it. None for any other fault."""
    if isinstance(error, RefusedFileError):
        return file_notices.refusal_notice(error.refusal, language)
    if isinstance(error, TooManyFilesError):
        return file_notices.no_room_notice(language)
    if isinstance(error, AttachmentsOffError):
        return file_notices.only_text_notice(language)
    return None


@contextmanager
def _turn(places: threading.Semaphore, wait_seconds: float) -> Iterator[None]:
    if not places.acquire(timeout=wait_seconds):
        raise OverloadedError("Too many files are being opened; try again shortly.")
    try:
        yield
    finally:
        places.release()


def _harmless(name: str, ending: str) -> str | None:
    """With no folder and no hidden character, and with the ending of what it really is."""
    visible = "".join(each for each in name if unicodedata.category(each)[0] != "C")
    path = PurePosixPath(visible.replace("\\", "/"))
    stem = path.stem if path.suffix.lower() in _KNOWN_ENDINGS else path.name
    stem = " ".join(stem.split())[:_NAME_CHARACTERS].strip(". ")
    return stem + ending if stem else None
