"""When each region is fetched from the CMS, and how that last went."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select, update

from omos.guide.storage.snapshots import Source, stored_guides
from omos.store.database import now
from omos.store.tables.guides import guide_syncs
from omos.store.upserts import upsert


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncState:
    region: str
    due_at: datetime
    failures: int
    problem: str | None


def sync_states(db: Connection) -> dict[str, SyncState]:
    return {row["region"]: SyncState(**row) for row in db.execute(select(guide_syncs)).mappings()}


def synced_regions(db: Connection, configured: Collection[str]) -> set[str]:
    """The configured regions and those that came from the CMS. Imported files are left alone."""
    sources = dict.fromkeys(configured, Source.CMS)
    sources |= {region: stored.source for region, stored in stored_guides(db).items()}
    return {region for region, source in sources.items() if source is Source.CMS}


def claim_sync(
    db: Connection, region: str, lease: timedelta, *, only_if_due: bool
) -> datetime | None:
    """Take the region's turn. The end of the lease is returned, and names the claim."""
    until = now(db) + lease
    claim = (
        upsert(db, guide_syncs)
        .values(region=region, due_at=until, failures=0)
        .on_conflict_do_update(
            index_elements=["region"],
            set_={"due_at": until},
            where=guide_syncs.c.due_at <= now(db) if only_if_due else None,
        )
    )
    return until if db.execute(claim.returning(guide_syncs.c.region)).first() else None


def finish_sync(
    db: Connection, region: str, claim: datetime, pause: timedelta, problem: str | None
) -> bool:
    """False if the region was removed, imported or claimed anew since: then store nothing."""
    failures = guide_syncs.c.failures + 1 if problem else 0
    finish = (
        update(guide_syncs)
        .where(guide_syncs.c.region == region, guide_syncs.c.due_at == claim)
        .values(due_at=now(db) + pause, failures=failures, problem=problem)
    )
    return db.execute(finish).rowcount == 1


def make_due(db: Connection, region: str) -> None:
    db.execute(update(guide_syncs).where(guide_syncs.c.region == region).values(due_at=now(db)))


def forget_sync(db: Connection, region: str) -> None:
    db.execute(delete(guide_syncs).where(guide_syncs.c.region == region))
