"""How large a guide has lately been, so that it cannot vanish in small steps."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import Connection, select, update

from omos.store.database import now
from omos.store.tables.guides import guides

_REMEMBERED = timedelta(days=30)


def largest_sizes(db: Connection, region: str) -> Counter[str]:
    largest: Counter[str] = Counter()
    for sizes in _recent(db, region).values():
        largest |= Counter(sizes)
    return largest


def note_sizes(db: Connection, region: str, sizes: Mapping[str, int]) -> None:
    """The guide had these sizes today."""
    recent, today = _recent(db, region), now(db).date().isoformat()
    recent[today] = Counter(recent.get(today)) | Counter(sizes)
    db.execute(update(guides).filter_by(region=region).values(earlier_sizes=recent))


def forget_sizes(db: Connection, region: str) -> None:
    db.execute(update(guides).filter_by(region=region).values(earlier_sizes=None))


def _recent(db: Connection, region: str) -> dict[str, Mapping[str, int]]:
    by_day = db.scalar(select(guides.c.earlier_sizes).filter_by(region=region)) or {}
    first = (now(db) - _REMEMBERED).date().isoformat()
    return {day: sizes for day, sizes in by_day.items() if day >= first}
