"""One snapshot of each region's guide, replaced as a whole."""

import zlib
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import blake2b

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, select, update

from omos.domain import Guide
from omos.store.database import now
from omos.store.revocations import record_deletion
from omos.store.tables.answer_sheets import sheets
from omos.store.tables.guides import guide_paths, guide_syncs, guides
from omos.store.upserts import upsert

# For a guide that the CMS no longer confirms.
WARN_AFTER = timedelta(days=3)
UNQUOTED_AFTER = timedelta(days=90)

_GUIDE = TypeAdapter(Guide)


class Source(StrEnum):
    CMS = "cms"
    FILES = "files"


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """A guide, packed for storing. Packing takes a moment, so it precedes the transaction."""

    region: str
    version: str
    page_count: int
    languages: tuple[str, ...]
    content: bytes = field(repr=False)
    name: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredGuide:
    region: str
    version: str
    source: Source
    page_count: int
    languages: tuple[str, ...]
    fetched_at: datetime
    answerable: bool

    def unconfirmed_for(self, moment: datetime) -> timedelta:
        """Imported files have no source that could confirm them, or fall silent."""
        return moment - self.fetched_at if self.source is Source.CMS else timedelta()


def pack(guide: Guide) -> Snapshot:
    content = _GUIDE.dump_json(replace(guide, pages=dict(sorted(guide.pages.items()))))
    with_text = [page for page in guide.pages.values() if page.lines]
    return Snapshot(
        region=guide.region,
        version=blake2b(content, digest_size=12).hexdigest(),
        page_count=len(with_text),
        languages=tuple(sorted({page.language for page in with_text})),
        content=zlib.compress(content),
        name=guide.name,
    )


def store_guide(db: Connection, snapshot: Snapshot, source: Source) -> bool:
    """Make this the region's guide; False if it is the one that was there."""
    is_region = guides.c.region == snapshot.region
    fetched = {"source": source, "fetched_at": now(db), "name": snapshot.name}
    same = update(guides).where(is_region, guides.c.version == snapshot.version)
    if db.execute(same.values(fetched)).rowcount:
        return False
    values = fetched | {
        "version": snapshot.version,
        "page_count": snapshot.page_count,
        "languages": " ".join(snapshot.languages),
        "content": snapshot.content,
    }
    insert = upsert(db, guides).values(region=snapshot.region, answerable=False, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["region"], set_=values))
    return True


def load_guide(db: Connection, region: str) -> Guide | None:
    content = db.scalar(select(guides.c.content).where(guides.c.region == region))
    return _GUIDE.validate_json(zlib.decompress(content)) if content else None


def stored_guides(db: Connection) -> dict[str, StoredGuide]:
    """What is stored, by region, without the pages."""
    columns = [column for column in guides.c if column.name not in {"content", "earlier_sizes"}]
    return {
        row.region: StoredGuide(
            region=row.region,
            version=row.version,
            source=Source(row.source),
            page_count=row.page_count,
            languages=tuple(row.languages.split()),
            fetched_at=row.fetched_at,
            answerable=row.answerable,
        )
        for row in db.execute(select(*columns).order_by(guides.c.region))
    }


def mark_answerable(db: Connection, region: str) -> None:
    db.execute(update(guides).where(guides.c.region == region).values(answerable=True))


def remove_guide(db: Connection, region: str) -> bool:
    """Forget the guide, its schedule and its paths; False if there was none of them."""
    for table in (guide_syncs, guide_paths, guides):
        record_deletion(db, table, table.c.region == region)
    db.execute(delete(sheets).where(sheets.c.region == region))
    removed = [
        db.execute(delete(table).where(table.c.region == region)).rowcount
        for table in (guide_syncs, guide_paths, guides)
    ]
    return any(removed)
