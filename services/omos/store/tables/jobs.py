"""Work that is still to be done. A finished job is deleted, and its payload with it."""

from sqlalchemy import Column, Index, Integer, Text

from omos.store.tables import Moment, numbered_table, part_of

jobs = numbered_table(
    "jobs",
    Column("stage", Text, nullable=False),
    Column("service", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("max_attempts", Integer, nullable=False),
    part_of("conversation_id", "conversations", nullable=True, index=True),
    # The message that this job answers. Until it has an outcome, it has exactly one such job.
    part_of("question_id", "messages", nullable=True, unique=True),
    Column("run_after", Moment, nullable=False),
    # When the sweeper takes it that the wake-up was lost.
    Column("announce_at", Moment, nullable=False),
    Column("lease_until", Moment),
    Column("payload", Text, nullable=False),
    Index(None, "service", "state", "priority", "id"),
)
