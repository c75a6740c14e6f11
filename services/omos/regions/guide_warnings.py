"""Tells a region's admins that the CMS no longer confirms its guide."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from omos.guide.storage.paths import recorded_paths
from omos.guide.storage.snapshots import UNQUOTED_AFTER, WARN_AFTER, stored_guides
from omos.regions.names import stored_name
from omos.regions.notifications import notify_of_guide
from omos.staff.accounts import list_accounts
from omos.store.database import Database, now
from omos.store.rate_limits import RateLimit, RateLimitedError

# A region's name is no secret, and without a key the count outlives a restart.
_WEEKLY = RateLimit("guide warning", 1, timedelta(days=7), counts_tokens=True)


@dataclass(frozen=True, slots=True)
class GuideWarning:
    region: str
    region_name: str
    age: timedelta

    @property
    def is_quoted(self) -> bool:
        return self.age <= UNQUOTED_AFTER


def guide_warnings(db: Connection, regions: Collection[str]) -> list[GuideWarning]:
    ages = {region: guide.unconfirmed_for(now(db)) for region, guide in stored_guides(db).items()}
    from_files = recorded_paths(db)
    return [
        GuideWarning(region, stored_name(db, region), age)
        for region, age in ages.items()
        if region in regions and region not in from_files and age >= WARN_AFTER
    ]


def mail_guide_warnings(database: Database, regions: Collection[str]) -> None:
    """For admins who seldom sign in."""
    with database.writing() as db:
        for warning in guide_warnings(db, regions):
            admins = [each for each in list_accounts(db) if each.may_administer((warning.region,))]
            with suppress(RateLimitedError):
                _WEEKLY.spend(db, warning.region)
                for admin in admins:
                    notify_of_guide(db, warning.region, warning.region_name, admin.email)
