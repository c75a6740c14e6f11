"""Deals pages out to train, dev and test. A page never changes its split."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from omos.store.tables.workshop import workshop_pages as pages
from omos.workshop.snapshots import PageSnapshot

# About those of OMoS-QA.
SHARES = {"train": 0.5, "test": 0.3, "dev": 0.2}


def assign_splits(db: Connection, region: str, asked: Sequence[PageSnapshot]) -> dict[str, str]:
    """The split of each German path, given each question's page.

    A new page goes where its language is furthest below its share. The choice is stored, or a
    later export could test a reader on a page that it was trained on.
    """
    earlier = select(pages.c.german_path, pages.c.split).where(
        pages.c.region == region, pages.c.split.is_not(None)
    )
    splits = {row.german_path: row.split for row in db.execute(earlier)}
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for page in asked:
        sizes[page.german_path][page.language] += 1
    filled: dict[str, Counter[str]] = {split: Counter() for split in SHARES}
    for path in sorted(sizes, key=lambda path: (path not in splits, _shuffled(path))):
        if path not in splits:
            splits[path] = _emptiest(filled, sizes[path])
            this_page = update(pages).where(pages.c.region == region, pages.c.german_path == path)
            db.execute(this_page.values(split=splits[path]))
        filled[splits[path]] += sizes[path]
    return splits


def _emptiest(filled: dict[str, Counter[str]], size: Counter[str]) -> str:
    return min(SHARES, key=lambda split: sum(filled[split][each] for each in size) / SHARES[split])


def _shuffled(path: str) -> bytes:
    return hashlib.sha256(path.encode()).digest()
