"""Brings stored guides up to date with the CMS, and keeps the last good one when that fails."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from omos.counselor_handoff.regions import TIME_ZONE
from omos.domain import Guide, InputError, OmosError
from omos.guide.cms import CmsClient, CmsNotFoundError
from omos.guide.shrinking import sudden_losses
from omos.logs import log_fields
from omos.store.database import Database, now
from omos.store.guide_syncs import claim_sync, finish_sync, sync_states, synced_regions
from omos.store.guides import Source, load_guide, pack, store_guide, stored_guides

_RETRY_AFTER = timedelta(minutes=5)
_STORING_SECONDS = 60

logger = logging.getLogger(__name__)


class GuideShrankError(OmosError):
    code = "guide_shrank"


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncResult:
    changed: bool = False
    # With `changed` too when only places or events were held back.
    fault: OmosError | None = None


@dataclass(frozen=True, slots=True)
class GuideSync:
    database: Database
    cms: CmsClient
    interval: timedelta

    def sync(self, region: str, *, accept_shrink: bool = False) -> SyncResult:
        """Fetch the region now. A scheduled fetch that is under way is then discarded."""
        claim = self._claim(region, only_if_due=False)
        return self._fetch_and_store(region, claim, accept_shrink) if claim else SyncResult()

    def sync_due(self, configured: Collection[str], among: Collection[str] | None) -> None:
        """Fetch the regions whose time has come and that no other replica has taken."""
        with self.database.reading() as db:
            regions = synced_regions(db, configured)
            waiting = {r for r, state in sync_states(db).items() if state.due_at > now(db)}
        for region in sorted(regions - waiting):
            if (among is None or region in among) and (claim := self._claim(region)):
                with log_fields(region=region):
                    _log(self._fetch_and_store(region, claim, accept_shrink=False))

    def _claim(self, region: str, *, only_if_due: bool = True) -> datetime | None:
        lease = timedelta(seconds=self.cms.total_seconds + _STORING_SECONDS)
        with self.database.writing() as db:
            return claim_sync(db, region, lease, only_if_due=only_if_due)

    def _fetch_and_store(self, region: str, claim: datetime, accept_shrink: bool) -> SyncResult:
        try:
            guide, fault = self._fetch(region, accept_shrink)
            snapshot = pack(guide)
        except OmosError as error:
            snapshot, fault = None, error
        except Exception:  # Whatever the CMS sent, the failure must be counted.
            logger.exception("A guide could not be read.")
            snapshot, fault = None, OmosError(f"The guide of {region} is unreadable; see the log.")
        pause = self.interval if snapshot else min(self.interval, _RETRY_AFTER)
        with self.database.writing() as db:
            is_mine = finish_sync(db, region, claim, pause, str(fault) if fault else None)
            changed = is_mine and snapshot is not None and store_guide(db, snapshot, Source.CMS)
        return SyncResult(changed=changed, fault=fault)

    def _fetch(self, region: str, accept_shrink: bool) -> tuple[Guide, OmosError | None]:
        today = self.database.clock().astimezone(ZoneInfo(TIME_ZONE)).date()
        old = self._last_from_cms(region)
        try:
            fresh = self.cms.fetch_guide(region, today=today)
        except CmsNotFoundError as error:
            if old:
                raise
            # The CMS has never known it, so this is a slip in the name or the address.
            raise InputError(str(error)) from None
        losses = sudden_losses(old, fresh, today) if old and not accept_shrink else []
        if not losses:
            return fresh, None
        fault = GuideShrankError(
            f"The CMS sent only {', '.join(map(str, losses))} for {region}, so the last good ones "
            f"are kept; if that is right, run: omos guide sync {region} --accept-shrink"
        )
        if any(loss.is_of_pages for loss in losses):
            raise fault
        # One cancelled event can empty its list, and must not freeze the whole guide.
        kept = {page.path: page for loss in losses for page in loss.before}
        return Guide(region, {**kept, **fresh.pages}), fault

    def _last_from_cms(self, region: str) -> Guide | None:
        with self.database.reading() as db:
            stored = stored_guides(db).get(region)
            return load_guide(db, region) if stored and stored.source is Source.CMS else None


def _log(result: SyncResult) -> None:
    if result.fault:
        logger.warning("A guide sync failed: %s", result.fault)
    else:
        logger.info("Guide updated." if result.changed else "Guide unchanged.")
