"""The one way in which a stored guide is replaced, from the CMS and from files alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection

from omos.domain import Guide, InputError, OmosError
from omos.guide.sources.local_files import load_guides
from omos.guide.storage.losses import Loss, list_sizes, sudden_losses
from omos.guide.storage.paths import forget_paths, recorded_paths
from omos.guide.storage.sizes import forget_sizes, largest_sizes, note_sizes
from omos.guide.storage.snapshots import Snapshot, Source, load_guide, pack, store_guide
from omos.guide.storage.sync_schedule import forget_sync
from omos.store.database import Database


class GuideShrankError(OmosError):
    code = "guide_shrank"


@dataclass(frozen=True, slots=True)
class Replacement:
    snapshot: Snapshot
    # Against the largest size of the last 30 days.
    losses: list[Loss]
    # None where a loss is accepted, and the new size is the measure from now on.
    old_sizes: Counter[str] | None

    @classmethod
    def prepare(
        cls, database: Database, guide: Guide, *, accept_shrink: bool, served: Guide | None = None
    ) -> "Replacement":
        """`served` is a guide that is in use in place of the stored one."""
        if accept_shrink:
            return cls(pack(guide), [], None)
        with database.reading() as db:
            stored, earlier = load_guide(db, guide.region), largest_sizes(db, guide.region)
        old_sizes: Counter[str] = Counter()
        for old in filter(None, (stored, served)):
            old_sizes |= list_sizes(old)
        return cls(pack(guide), sudden_losses(earlier | old_sizes, guide), old_sizes)

    @property
    def remainder(self) -> str:
        return f"only {', '.join(map(str, self.losses))} for {self.snapshot.region}"

    def store(self, db: Connection, source: Source) -> bool:
        """False if it is the guide that was there."""
        if self.old_sizes is None:
            forget_sizes(db, self.snapshot.region)
        else:
            note_sizes(db, self.snapshot.region, self.old_sizes)
        return store_guide(db, self.snapshot, source)


def import_guides(
    database: Database, guides: Iterable[Guide], *, accept_shrink: bool
) -> dict[str, bool]:
    """Store all of them or none, and say by region whether it changed."""
    prepared = {
        guide.region: Replacement.prepare(
            database, guide, accept_shrink=accept_shrink, served=_from_files(database, guide.region)
        )
        for guide in guides
    }
    if shrunk := [each.remainder for each in prepared.values() if each.losses]:
        raise GuideShrankError(
            f"The files hold {'; '.join(shrunk)}, so nothing was imported. An import replaces the "
            "whole guide: name all its files or, if the loss is right, add --accept-shrink."
        )
    with database.writing() as db:
        forget_paths(db, list(prepared))
        for region in prepared:
            forget_sync(db, region)
        return {region: each.store(db, Source.FILES) for region, each in prepared.items()}


def _from_files(database: Database, region: str) -> Guide | None:
    """What `omos serve --pages` recorded, which an import replaces too."""
    with database.reading() as db:
        paths = recorded_paths(db).get(region)
    try:
        return load_guides(paths).get(region) if paths else None
    except InputError:  # Files that are gone cannot be lost.
        return None
