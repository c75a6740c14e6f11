"""Jobs for whose result somebody waits. A row lasts no longer than the wait."""

from sqlalchemy import Column, Table, Text

from omos.store.tables import Id, Moment, metadata

calls = Table(
    "calls",
    metadata,
    # No foreign key: the job is deleted when its result arrives.
    Column("job_id", Id, primary_key=True, autoincrement=False),
    Column("expires_at", Moment, nullable=False),
    Column("result", Text),
)
