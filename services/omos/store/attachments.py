"""A conversation's files. Whoever changes them holds the conversation's lock."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from omos.store.database import NotFoundError, now
from omos.store.tables.attachments import attachment_parts, attachments

JPEG = "image/jpeg"
FILE_PART = "file"
UNSENT_LIFETIME = timedelta(hours=2)


@dataclass(frozen=True, slots=True, kw_only=True)
class Attachment:
    """The table explains the fields."""

    id: int
    message_id: int | None
    account_id: int | None
    upload_id: str
    name: str | None = field(repr=False)
    media_type: str
    pages: int
    size_bytes: int
    stored_bytes: int

    @property
    def file_part(self) -> str:
        return page_part(1) if self.media_type == JPEG else FILE_PART

    @property
    def file_name(self) -> str:
        return self.name or f"{self.id}{ending_of(self.media_type)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class UnsavedFile:
    name: str | None = field(repr=False)
    media_type: str
    pages: int
    size_bytes: int
    parts: Mapping[str, bytes] = field(repr=False)

    @property
    def stored_bytes(self) -> int:
        return sum(map(len, self.parts.values()))


_ALL = select(*(attachments.c[each.name] for each in fields(Attachment))).order_by(
    attachments.c.position, attachments.c.id
)


def page_part(page: int, *, small: bool = False) -> str:
    """Pages count from 1."""
    return f"{'thumbnail' if small else 'page'}-{page}"


def ending_of(media_type: str) -> str:
    return ".jpg" if media_type == JPEG else ".pdf"


def add_file(
    db: Connection, conversation_id: int, upload_id: str, file: UnsavedFile, account_id: int | None
) -> Attachment:
    attachment_id = db.execute(
        insert(attachments)
        .values(conversation_id=conversation_id, upload_id=upload_id, account_id=account_id)
        .values(name=file.name, media_type=file.media_type, pages=file.pages, created_at=now(db))
        .values(size_bytes=file.size_bytes, stored_bytes=file.stored_bytes)
        .returning(attachments.c.id)
    ).scalar_one()
    for part, content in file.parts.items():
        media_type = file.media_type if part == FILE_PART else JPEG
        row = {"attachment_id": attachment_id, "part": part, "media_type": media_type}
        db.execute(insert(attachment_parts), row | {"content": content})
    return _find(db, attachments.c.id == attachment_id)[0]


def files_of(db: Connection, conversation_id: int) -> list[Attachment]:
    """Sent or not, and whoever uploaded them."""
    return _find(db, attachments.c.conversation_id == conversation_id)


def files_sent_with(db: Connection, message_ids: Collection[int]) -> list[Attachment]:
    return _find(db, attachments.c.message_id.in_(message_ids))


def sent_file(db: Connection, conversation_id: int, attachment_id: int) -> Attachment:
    """The one access check: a file of another conversation looks like one that does not exist."""
    for each in files_of(db, conversation_id):
        if each.id == attachment_id and each.message_id is not None:
            return each
    raise NotFoundError("There is no such file; it may have been deleted.")


def attach(db: Connection, message_id: int, files: Sequence[Attachment]) -> list[Attachment]:
    for position, each in enumerate(files):
        its_row = update(attachments).filter_by(id=each.id)
        db.execute(its_row.values(message_id=message_id, position=position))
    return files_sent_with(db, [message_id])


def read_part(db: Connection, attachment: Attachment, part: str) -> bytes:
    query = select(attachment_parts.c.content).filter_by(attachment_id=attachment.id, part=part)
    content: bytes | None = db.scalar(query)
    if content is None:
        raise NotFoundError("This file has no such page.")
    return content


def replace_parts(db: Connection, attachment: Attachment, parts: Mapping[str, bytes]) -> None:
    its_parts = attachment_parts.c.attachment_id == attachment.id
    for part, content in parts.items():
        db.execute(
            update(attachment_parts).where(its_parts).filter_by(part=part), {"content": content}
        )
    length = func.length(attachment_parts.c.content)
    file_length = select(length).where(its_parts, attachment_parts.c.part == attachment.file_part)
    db.execute(
        update(attachments)
        .filter_by(id=attachment.id)
        .values(size_bytes=file_length.scalar_subquery())
        .values(stored_bytes=select(func.sum(length)).where(its_parts).scalar_subquery())
    )


def delete_file(db: Connection, attachment: Attachment) -> None:
    db.execute(delete(attachments).filter_by(id=attachment.id))


def forget_one_unsent_file(db: Connection) -> bool:
    """Whether one had expired. Overwriting its bytes keeps other writers waiting, so only one."""
    is_expired = attachments.c.message_id.is_(None) & (
        attachments.c.created_at <= now(db) - UNSENT_LIFETIME
    )
    first = select(attachments.c.id).where(is_expired).limit(1).correlate(None)
    return bool(
        db.execute(delete(attachments).where(is_expired, attachments.c.id.in_(first))).rowcount
    )


def stored_bytes_by_conversation(db: Connection, ids: Collection[int]) -> dict[int, int]:
    sums = select(attachments.c.conversation_id, func.sum(attachments.c.stored_bytes))
    rows = db.execute(
        sums.where(attachments.c.conversation_id.in_(ids)).group_by("conversation_id")
    )
    return {row[0]: row[1] for row in rows}


def _find(db: Connection, condition: ColumnElement[bool]) -> list[Attachment]:
    return [Attachment(**row) for row in db.execute(_ALL.where(condition)).mappings()]
