"""Counters of the rate limits, which all replicas share."""

from sqlalchemy import Column, Integer, Table, Text

from omos.store.tables import Moment, metadata

rate_counters = Table(
    "rate_counters",
    metadata,
    Column("key_hash", Text, primary_key=True),
    Column("uses", Integer, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
)

# One row, which the migration writes.
rate_counter_key = Table("rate_counter_key", metadata, Column("secret", Text, primary_key=True))
