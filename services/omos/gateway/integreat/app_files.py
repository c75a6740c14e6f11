"""Files in the app's chat: those of the field `attachment`, and links to a counselor's."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from omos.chat.uploads import check_switch, keep_upload, prepare_file
from omos.gateway.backend import Backend
from omos.letters.admission import MAX_PAGES, Refusal, RefusedFileError
from omos.store.attachments import Attachment, UnsavedFile
from omos.store.conversations import Message, get_conversation
from omos.store.database import NotFoundError
from omos.store.tables.attachments import attachments
from omos.store.tables.conversations import devices
from omos.store.tokens import token_hash


@dataclass(frozen=True, slots=True)
class Received:
    data: bytes = field(repr=False)
    name: str | None = field(repr=False)


def prepared(
    backend: Backend, region: str, address: str, files: Sequence[Received]
) -> dict[str, UnsavedFile]:
    """By a digest of what was sent, since the app's retry has no key."""
    if len(files) > MAX_PAGES:
        raise RefusedFileError(Refusal.TOO_MANY_PAGES, "The message")
    with backend.database.writing() as db:
        check_switch(db, region)
        for _ in files:
            backend.limits.files_per_address.spend(db, address)
    return {
        hashlib.sha256(each.data).hexdigest()[:32]: prepare_file(each.data, each.name)
        for each in files
    }


def as_uploads(db: Connection, conversation_id: int, files: dict[str, UnsavedFile]) -> list[str]:
    """Store the files for the next message, and return their ids."""
    sequence = get_conversation(db, conversation_id).last_sequence
    return [
        keep_upload(db, conversation_id, f"{digest}-{sequence}", file).upload_id
        for digest, file in files.items()
    ]


def digests_of(message: Message) -> list[str]:
    return [each.upload_id.partition("-")[0] for each in message.attachments]


def file_key(token: str, file: Attachment) -> str:
    """Opens this file alone. With the device id in it, a link would give the whole chat away."""
    return _key(token_hash(token), file.id)


def conversation_opened_by(db: Connection, attachment_id: int, key: str) -> int:
    holders = (
        select(devices.c.token_hash, devices.c.conversation_id)
        .join(attachments, attachments.c.conversation_id == devices.c.conversation_id)
        .where(attachments.c.id == attachment_id)
    )
    for hashed, conversation_id in db.execute(holders):
        if hmac.compare_digest(_key(hashed, attachment_id).encode(), key.encode()):
            return int(conversation_id)
    raise NotFoundError("There is no such file; it may have been deleted.")


def _key(hashed_token: str, attachment_id: int) -> str:
    return hmac.new(hashed_token.encode(), b"file %d" % attachment_id, "sha256").hexdigest()
