"""The guides that every replica serves, and when each is fetched again."""

from sqlalchemy import JSON, Boolean, Column, Integer, LargeBinary, Table, Text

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
    # By day and list, how many pages the guide had before it was replaced.
    Column("earlier_sizes", JSON(none_as_null=True)),
    # The region's name as the guide spells it, for the processes that hold no guide.
    Column("name", Text),
)

# What `omos serve --pages` was given. The files stay the source, and are read at each start.
guide_paths = Table(
    "guide_paths",
    metadata,
    Column("region", Text, primary_key=True),
    Column("paths", JSON, nullable=False),
    Column("name", Text),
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

# The embedded texts of guides and reviewed answers. They can be made again, so no backup has them.
guide_vectors = Table(
    "guide_vectors",
    metadata,
    Column("region", Text, primary_key=True),
    # A hash of the embedder's version and the text.
    Column("key", LargeBinary, primary_key=True, index=True),
    Column("vector", LargeBinary, nullable=False),
)

# A row for as long as a retriever indexes a guide for the first time, for the gateways to show.
first_indexings = Table(
    "first_indexings",
    metadata,
    Column("region", Text, primary_key=True),
    Column("percent", Integer, nullable=False),
    Column("reported_at", Moment, nullable=False),
)
