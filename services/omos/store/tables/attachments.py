"""The files of a conversation, as they are after cleaning."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text, UniqueConstraint

from omos.store.tables import Moment, mention_of, metadata, numbered_table, part_of

attachments = numbered_table(
    "attachments",
    part_of("conversation_id", "conversations"),
    # Both are empty until the file is sent.
    part_of("message_id", "messages", nullable=True, index=True),
    Column("position", Integer),
    # The counselor who uploaded it.
    mention_of("account_id", "accounts"),
    # Chosen by the sender, so that uploading again stores nothing twice.
    Column("upload_id", Text, nullable=False),
    Column("name", Text),
    Column("media_type", Text, nullable=False),
    Column("pages", Integer, nullable=False),
    # Of the file alone, and together with the pictures of its pages.
    Column("size_bytes", Integer, nullable=False),
    Column("stored_bytes", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    UniqueConstraint("conversation_id", "upload_id"),
)

# Apart, since SQLite writes a whole row again when one of its values changes.
attachment_parts = Table(
    "attachment_parts",
    metadata,
    part_of("attachment_id", "attachments", primary_key=True),
    # "page-1" and "thumbnail-1" for each page, and "file" for a PDF. A photo is its own page.
    Column("part", Text, primary_key=True),
    Column("media_type", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
