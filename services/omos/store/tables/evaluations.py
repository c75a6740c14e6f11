"""The scores of the last recorded run of each evaluation on each dataset."""

from sqlalchemy import JSON, Column, Table, Text

from omos.store.tables import Moment, metadata

last_evaluations = Table(
    "last_evaluations",
    metadata,
    Column("evaluation", Text, primary_key=True),
    Column("dataset", Text, primary_key=True),
    Column("scores", JSON, nullable=False),
    Column("finished_at", Moment, nullable=False),
)
