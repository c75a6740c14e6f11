"""The guides that every replica serves, and when each is fetched again."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, Table, Text

from omos.store.tables import Moment, metadata

guides = Table(
    "guides",
    metadata,
    Column("region", Text, primary_key=True),
    # A hash of the content, which is only ever replaced as a whole.
    Column("version", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("page_count", Integer, nullable=False),
    Column("languages", Text, nullable=False),
    # When the source last gave a good guide, changed or not.
    Column("fetched_at", Moment, nullable=False),
    # Whether a retriever has indexed some version of it.
    Column("answerable", Boolean, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

guide_syncs = Table(
    "guide_syncs",
    metadata,
    Column("region", Text, primary_key=True),
    # The replica that starts a sync moves this on, which keeps the others away.
    Column("due_at", Moment, nullable=False),
    # Since the last good sync.
    Column("failures", Integer, nullable=False),
    Column("problem", Text),
)
