"""What a region's admin sets: opening hours, privacy link, numbers, hand-off and notifications."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, HttpUrl, StringConstraints, ValidationError, model_validator
from sqlalchemy import Connection, bindparam, select

from omos.domain import FieldError, HandoffPolicy, InputError, OpeningSpan, RegionRules
from omos.regions.public_holidays import State, is_holiday
from omos.settings.notifications import MailAddress
from omos.staff.accounts import Account, Profile, list_accounts
from omos.staff.audit import record_action
from omos.store.database import NotFoundError, now
from omos.store.revocations import record_revocation
from omos.store.tables.regions import region_settings
from omos.store.upserts import upsert

TIME_ZONE = "Europe/Berlin"
# Takes the emergencies that name a region which OMoS does not know.
UNKNOWN_REGION = "unknown"
MAX_RETENTION_DAYS = 3650
# Stands for 24:00.
END_OF_DAY = time(23, 59)

PhoneNumber = Annotated[str, StringConstraints(pattern=r"^\+?[0-9][0-9 ()/-]{1,28}[0-9]$")]

# Far enough to get past Christmas with one opening day a week.
_DAYS_AHEAD = 22
_SETTINGS_OF = select(region_settings.c.settings).where(
    region_settings.c.region == bindparam("region")
)
_SLUG = re.compile(r"[\w-]{1,200}")
REMEDIES = {
    "requires_consent": "Give the link to the privacy notice that people are to accept.",
    "name": "Give the region a name of at most 100 printable characters.",
    "handoff": "Set the hand-off to automatic, offered or off.",
    "privacy_url": "Write the privacy link as https://example.org/datenschutz.",
    "opening_hours": "Write opening hours as 09:00-12:00, 14:00-16:00, at most four spans a day.",
    "state": "Name the state by its two letters, such as BY or NW.",
    "emergency_numbers": "Write an emergency number in digits, such as 0821 123456.",
    "notify_about": "Notify about all cases or about urgent ones.",
    "notify_emails": "Give at most 20 addresses to notify, each as name@example.org.",
    "retention_days": "Give a whole number of days from 1 to 3650.",
}


class NotifyAbout(StrEnum):
    ALL = "all"
    URGENT = "urgent"


class OpeningHours(BaseModel, frozen=True):
    """A span in German time. If it closes before it opens, it ends on the next day."""

    weekday: int = Field(ge=0, le=6, description="0 is Monday.")
    opens: time
    closes: time

    @model_validator(mode="after")
    def _is_a_span(self) -> Self:
        if self.opens.tzinfo or self.closes.tzinfo or self.opens == self.closes:
            raise ValueError("give two different local times")
        return self

    def day_begun(self, local: datetime) -> date | None:
        """The day on which the span began, if that moment lies within it."""
        closes = time.max if self.closes == END_OF_DAY else self.closes
        day, clock = local.date(), local.time()
        if self.opens < closes:
            is_within = self.opens <= clock < closes
        elif clock < closes:
            day, is_within = day - timedelta(days=1), True
        else:
            is_within = self.opens <= clock
        return day if is_within and day.weekday() == self.weekday else None


class RegionSettings(BaseModel, frozen=True):
    name: str | None = Field(default=None, min_length=1, max_length=100, pattern=r"^\P{Cc}+$")
    handoff: HandoffPolicy = HandoffPolicy.AUTOMATIC
    privacy_url: HttpUrl | None = None
    opening_hours: tuple[OpeningHours, ...] = Field(default=(), max_length=28)
    # For its public holidays.
    state: State | None = None
    # By service, in place of the national number.
    emergency_numbers: dict[str, PhoneNumber] = Field(default_factory=dict)
    notify_about: NotifyAbout = NotifyAbout.ALL
    notify_emails: tuple[MailAddress, ...] = Field(default=(), max_length=20)
    # The address is the operator's, so that no admin can make OMoS call a host of their choice.
    notify_webhook: bool = False
    # Whether the privacy notice must be accepted before the first message.
    requires_consent: bool = False
    requires_second_factor: bool = False
    # Whether newcomers and counselors may send photos and PDFs.
    attachments: bool = True
    # None stands for the operator's period.
    retention_days: int | None = Field(default=None, ge=1, le=MAX_RETENTION_DAYS)

    def changed(self, **values: object) -> "RegionSettings":
        """A copy with these values, or a FieldError. A number's field is its service."""
        merged = self.model_dump() | values
        faults = {}
        if merged["requires_consent"] and not merged["privacy_url"]:
            faults["privacy_url"] = REMEDIES["requires_consent"]
        try:
            settings = RegionSettings.model_validate(merged)
        except ValidationError as error:
            for name, *inner in (each["loc"] for each in error.errors()):
                faults[str(inner[0] if name == "emergency_numbers" else name)] = REMEDIES[str(name)]
        if faults:
            raise FieldError(faults)
        return settings

    @property
    def rules(self) -> RegionRules:
        return RegionRules(handoff=self.handoff, emergency_numbers=self.emergency_numbers)

    def rules_at(self, moment: datetime) -> RegionRules:
        """With all that an asker may be told about the desk."""
        return replace(
            self.rules,
            opening_hours=tuple(OpeningSpan(**dict(span)) for span in self.opening_hours),
            open_now=self.is_open(moment),
            next_opening=self._next_opening(moment),
            privacy_url=str(self.privacy_url) if self.privacy_url else None,
        )

    def display_name(self, region: str, name_in_guide: str | None = None) -> str:
        return self.name or name_in_guide or region.replace("-", " ").title()

    def is_open(self, moment: datetime) -> bool | None:
        """None where the region has not stated its hours, or the day may be a holiday there."""
        if not self.opening_hours:
            return None
        local = moment.astimezone(ZoneInfo(TIME_ZONE))
        days = {day for span in self.opening_hours if (day := span.day_begun(local))}
        if not days:
            return False
        # A night that is only in part on a holiday may or may not be staffed.
        holidays = {is_holiday(day, self.state) for day in (max(days), local.date())}
        if len(holidays) > 1 or None in holidays:
            return None
        return True not in holidays

    def _next_opening(self, moment: datetime) -> datetime | None:
        """None unless it is certain that the desk is closed until then, and open then."""
        if self.is_open(moment) is not False:
            return None
        days = (local_day(moment) + timedelta(days=ahead) for ahead in range(_DAYS_AHEAD))
        openings = sorted(
            datetime.combine(day, span.opens, ZoneInfo(TIME_ZONE))
            for day in days
            for span in self.opening_hours
            if span.weekday == day.weekday()
        )
        for opening in openings:
            if opening > moment and (is_open := self.is_open(opening)) is not False:
                return opening if is_open else None
        return None


def local_day(moment: datetime) -> date:
    return moment.astimezone(ZoneInfo(TIME_ZONE)).date()


def checked_region(name: str) -> str:
    """The region as the guide's paths spell it."""
    if not _SLUG.fullmatch(region := name.strip().lower()):
        raise InputError("Name a region as its guide's paths do, such as musterstadt.")
    return region


def get_region_settings(db: Connection, region: str) -> RegionSettings:
    return RegionSettings.model_validate(db.scalar(_SETTINGS_OF, {"region": region}) or {})


def region_rules(db: Connection, region: str) -> RegionRules:
    """For the replies in a chat whose cases come to this desk."""
    settings = get_region_settings(db, region)
    rules = settings.rules_at(now(db))
    return replace(rules, staffed=is_staffed(db, region), attachments=settings.attachments)


def all_region_settings(db: Connection) -> dict[str, RegionSettings]:
    """Of the regions that have set anything."""
    rows = db.execute(select(region_settings))
    return {row.region: RegionSettings.model_validate(row.settings) for row in rows}


def needs_second_factor(db: Connection, account: Profile) -> bool:
    """One region that requires it is enough, since one sign-in opens them all."""
    requires = region_settings.c.settings["requires_second_factor"].as_boolean()
    return any(
        map(account.serves, db.scalars(select(region_settings.c.region).where(requires)).all())
    )


def is_known_region(db: Connection, region: str) -> bool:
    """Whether it has settings or staff of its own, with or without a guide."""
    named = (name for account in list_accounts(db) for name in account.regions or ())
    return region in {*db.scalars(select(region_settings.c.region)), *named}


def is_staffed(db: Connection, region: str) -> bool:
    return any(each.may_counsel(region) and not each.invited for each in list_accounts(db))


def lock_region_settings(db: Connection, region: str) -> RegionSettings:
    """The settings as they are now, and stay until the transaction ends."""
    db.execute(
        upsert(db, region_settings).values(region=region, settings={}).on_conflict_do_nothing()
    )
    db.execute(select(region_settings.c.region).filter_by(region=region).with_for_update())
    return get_region_settings(db, region)


def change_region(
    db: Connection, admin: Account | None, region: str, settings: RegionSettings
) -> None:
    if admin and not admin.may_administer((region,)):
        raise NotFoundError("There is no such region.")
    save_region_settings(db, region, settings)
    record_action(db, admin.id if admin else None, "region_changed", region=region)


def save_region_settings(db: Connection, region: str, settings: RegionSettings) -> None:
    values = {"settings": settings.model_dump(mode="json")}
    db.execute(
        upsert(db, region_settings)
        .values(region=region, **values)
        .on_conflict_do_update(index_elements=["region"], set_=values)
    )
    record_revocation(db, region_settings, region_settings.c.region == region)
