"""What a region's admin sets: opening hours, privacy link, numbers and the hand-off policy."""

from datetime import datetime, time
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, HttpUrl, StringConstraints, model_validator
from sqlalchemy import Connection, select

from omos.domain import HandoffPolicy, RegionRules
from omos.store.tables.regions import region_settings
from omos.store.upserts import upsert

TIME_ZONE = "Europe/Berlin"

PhoneNumber = Annotated[str, StringConstraints(pattern=r"^\+?[0-9][0-9 ()/-]{1,28}[0-9]$")]


class OpeningHours(BaseModel, frozen=True):
    """A span of one day, in German time."""

    weekday: int = Field(ge=0, le=6, description="0 is Monday.")
    opens: time
    closes: time

    @model_validator(mode="after")
    def _is_a_span(self) -> Self:
        if self.opens.tzinfo or self.closes.tzinfo or self.opens >= self.closes:
            raise ValueError("give two local times, the earlier one first")
        return self


class RegionSettings(BaseModel, frozen=True):
    name: str | None = Field(default=None, min_length=1, max_length=100)
    handoff: HandoffPolicy = HandoffPolicy.AUTOMATIC
    privacy_url: HttpUrl | None = None
    opening_hours: tuple[OpeningHours, ...] = Field(default=(), max_length=28)
    # By service, in place of the national number.
    emergency_numbers: dict[str, PhoneNumber] = Field(default_factory=dict)

    @property
    def rules(self) -> RegionRules:
        return RegionRules(handoff=self.handoff, emergency_numbers=self.emergency_numbers)

    def display_name(self, region: str) -> str:
        return self.name or region.replace("-", " ").title()

    def is_open(self, moment: datetime) -> bool | None:
        """None where the region has not stated its hours."""
        if not self.opening_hours:
            return None
        local = moment.astimezone(ZoneInfo(TIME_ZONE))
        return any(
            span.weekday == local.weekday() and span.opens <= local.time() < span.closes
            for span in self.opening_hours
        )


def get_region_settings(db: Connection, region: str) -> RegionSettings:
    query = select(region_settings.c.settings).where(region_settings.c.region == region)
    return RegionSettings.model_validate(db.scalar(query) or {})


def save_region_settings(db: Connection, region: str, settings: RegionSettings) -> None:
    values = {"settings": settings.model_dump(mode="json")}
    db.execute(
        upsert(db, region_settings)
        .values(region=region, **values)
        .on_conflict_do_update(index_elements=["region"], set_=values)
    )
