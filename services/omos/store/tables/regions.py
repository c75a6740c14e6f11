"""What each region has set. A region without a row has the defaults."""

from sqlalchemy import JSON, Column, Table, Text

from omos.store.tables import metadata

region_settings = Table(
    "region_settings",
    metadata,
    Column("region", Text, primary_key=True),
    Column("settings", JSON, nullable=False),
)
