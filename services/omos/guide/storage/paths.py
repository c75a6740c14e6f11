"""The files from which `omos serve --pages` read a region, for a start without the flag."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sqlalchemy import Connection, delete, select

from omos.domain import Guide
from omos.store.tables.guides import guide_paths
from omos.store.upserts import upsert


def record_paths(db: Connection, guides: Iterable[Guide], paths: Sequence[Path]) -> None:
    for guide in guides:
        values = {"paths": [str(path.absolute()) for path in paths], "name": guide.name}
        insert = upsert(db, guide_paths).values(region=guide.region, **values)
        db.execute(insert.on_conflict_do_update(index_elements=["region"], set_=values))


def recorded_paths(db: Connection) -> dict[str, tuple[Path, ...]]:
    rows = db.execute(select(guide_paths).order_by(guide_paths.c.region))
    return {row.region: tuple(map(Path, row.paths)) for row in rows}


def forget_paths(db: Connection, regions: Collection[str]) -> None:
    db.execute(delete(guide_paths).where(guide_paths.c.region.in_(regions)))
