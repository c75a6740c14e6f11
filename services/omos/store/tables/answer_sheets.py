"""Each guide's answer sheet. All of it can be made again from the guide."""

from sqlalchemy import Column, Float, ForeignKey, Integer, Table, Text

from omos.store.tables import Moment, metadata

sheets = Table(
    "sheets",
    metadata,
    Column("region", Text, primary_key=True),
    # A hash of the guide, the catalogue and the models that the sheet is being made for.
    Column("edition", Text, nullable=False),
    # How many of the catalogue's needs are done for that edition.
    Column("needs_done", Integer, nullable=False),
    Column("advanced_at", Moment, nullable=False),
)

sheet_entries = Table(
    "sheet_entries",
    metadata,
    Column("region", Text, ForeignKey("sheets.region", ondelete="CASCADE"), primary_key=True),
    Column("need", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("section", Text, primary_key=True),
    # A hash of what the reader was shown, and the reader's version.
    Column("reading", Text, nullable=False),
    Column("reader", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("chance", Float, nullable=False),
)
