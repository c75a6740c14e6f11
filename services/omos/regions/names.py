"""What a region is called where its guide is not at hand."""

from sqlalchemy import Connection, func, select

from omos.regions.region_settings import get_region_settings
from omos.store.tables.guides import guide_paths, guides


def stored_name(db: Connection, region: str) -> str:
    """Its admin's choice, or else its guide's spelling. Files rank above a stored guide."""
    spellings = (
        select(table.c.name).where(table.c.region == region).scalar_subquery()
        for table in (guide_paths, guides)
    )
    spelled = db.scalar(select(func.coalesce(*spellings)))
    return get_region_settings(db, region).display_name(region, spelled)
