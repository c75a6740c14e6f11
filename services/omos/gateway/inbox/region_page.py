"""An admin's form for a region's settings."""

import re
from collections.abc import Mapping
from typing import Annotated

from babel.dates import get_day_names
from fastapi import APIRouter, Depends, Request, Response

from omos.answering.emergency_numbers import SERVICES, emergency_numbers
from omos.domain import InputError, RegionRules
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Admin, regions_of
from omos.gateway.inbox.pages import Pages, ThePages
from omos.gateway.inbox.region_names import check_region, region_names
from omos.gateway.inbox.submissions import TheSubmission
from omos.gateway.inbox.versions import Edit, OutdatedFormError
from omos.regions.opening_hours import WEEKDAYS, read_day, write_day
from omos.regions.public_holidays import STATES
from omos.regions.region_settings import (
    RegionSettings,
    change_region,
    get_region_settings,
    lock_region_settings,
)
from omos.staff.accounts import Account

_FORM = "region/settings.html"

router = APIRouter()


async def _typed(request: Request) -> dict[str, str]:
    """Every field of the form, with its default where it was not sent."""
    form = await request.form()
    defaults = _as_fields(RegionSettings())
    return {name: str(form.get(name, default)).strip() for name, default in defaults.items()}


@router.get("/regions")
def regions_page(admin: Admin, backend: TheBackend, pages: ThePages) -> Response:
    regions = regions_of(admin, backend)
    if len(regions) == 1:
        return pages.redirect(f"/inbox/regions/{regions[0]}")
    names = region_names(backend, regions)
    with backend.database.reading() as db:
        settings = {region: get_region_settings(db, region) for region in names}
    return pages.render("region/regions.html", regions=settings)


@router.get("/regions/{region}")
def settings_page(region: str, admin: Admin, backend: TheBackend, pages: ThePages) -> Response:
    check_region(admin, backend, region)
    with backend.database.reading() as db:
        edit = Edit.of(_as_fields(get_region_settings(db, region)))
    return pages.render(_FORM, edit=edit, **_surroundings(backend, pages, admin, region))


@router.post("/regions/{region}")
def save_settings(
    region: str,
    admin: Admin,
    fields: Annotated[dict[str, str], Depends(_typed)],
    submission: TheSubmission,
    backend: TheBackend,
    pages: ThePages,
) -> Response:
    check_region(admin, backend, region)
    try:
        with backend.database.writing() as db:
            if submission.is_new(db):
                submission.check_version(_as_fields(lock_region_settings(db, region)))
                change_region(db, admin, region, _from_fields(fields))
    except (InputError, OutdatedFormError) as error:
        surroundings = _surroundings(backend, pages, admin, region)
        return pages.refuse(_FORM, error, edit=submission.refused(error, fields), **surroundings)
    return pages.redirect(f"/inbox/regions/{region}", pages.gettext("The settings are saved."))


def _as_fields(settings: RegionSettings) -> dict[str, str]:
    return {
        "name": settings.name or "",
        "privacy_url": str(settings.privacy_url or ""),
        "state": settings.state or "",
        "handoff": settings.handoff,
        "notify_about": settings.notify_about,
        "notify_emails": "\n".join(settings.notify_emails),
        "notify_webhook": "on" if settings.notify_webhook else "",
        **{day: write_day(number, settings.opening_hours) for number, day in enumerate(WEEKDAYS)},
        **{service: settings.emergency_numbers.get(service, "") for service in SERVICES},
    }


def _from_fields(fields: Mapping[str, str]) -> RegionSettings:
    days = (read_day(number, fields[day]) for number, day in enumerate(WEEKDAYS))
    return RegionSettings().changed(
        name=fields["name"] or None,
        privacy_url=fields["privacy_url"] or None,
        state=fields["state"] or None,
        handoff=fields["handoff"],
        notify_about=fields["notify_about"],
        notify_emails=re.findall(r"[^\s,;]+", fields["notify_emails"]),
        notify_webhook=bool(fields["notify_webhook"]),
        opening_hours=[span for spans in days for span in spans],
        emergency_numbers={service: fields[service] for service in SERVICES if fields[service]},
    )


def _surroundings(backend: Backend, pages: Pages, admin: Account, region: str) -> dict[str, object]:
    numbers = emergency_numbers(pages.language, RegionRules())
    day_names = get_day_names("wide", locale=pages.language)
    return {
        "region_name": region_names(backend, [region])[region],
        "has_others": len(regions_of(admin, backend)) > 1,
        "states": STATES,
        "weekdays": {day: day_names[number] for number, day in enumerate(WEEKDAYS)},
        "national_numbers": numbers,
        "services": {each.service: each.label for each in numbers},
        "can_mail": backend.settings.smtp_host is not None,
        "can_call": backend.settings.webhook_url is not None,
    }
