"""Picks the uploads that go with a message, be it a newcomer's or a counselor's."""

from collections.abc import Sequence

from sqlalchemy import Connection

from omos.letters.admission import MAX_PAGES, Refusal, RefusedFileError
from omos.store.attachments import Attachment, files_of
from omos.store.database import NotFoundError


class UploadGoneError(NotFoundError):
    code = "upload_gone"


def enclosed_files(
    db: Connection, conversation_id: int, upload_ids: Sequence[str], account_id: int | None
) -> tuple[Attachment, ...]:
    """All of them in that order, or a refusal."""
    files = still_unsent(db, conversation_id, upload_ids, account_id)
    if len(files) < len(set(upload_ids)):
        raise UploadGoneError("A file has expired or has been sent already; upload it again.")
    if sum(each.pages for each in files) > MAX_PAGES:
        raise RefusedFileError(Refusal.TOO_MANY_PAGES, "The message")
    return files


def still_unsent(
    db: Connection, conversation_id: int, upload_ids: Sequence[str], account_id: int | None
) -> tuple[Attachment, ...]:
    if not upload_ids:
        return ()
    own = {
        each.upload_id: each
        for each in files_of(db, conversation_id)
        if each.message_id is None and each.account_id == account_id
    }
    return tuple(own[each] for each in dict.fromkeys(upload_ids) if each in own)
