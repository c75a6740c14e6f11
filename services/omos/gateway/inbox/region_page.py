"""An admin's form for a region's settings."""

import re
from collections.abc import Mapping
from typing import Annotated

from babel.dates import get_day_names
from fastapi import APIRouter, Depends, Request, Response

from omos.answering.emergency_numbers import SERVICES, emergency_numbers
from omos.domain import FieldError, InputError, RegionRules
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Admin, regions_of
from omos.gateway.inbox.pages import Pages, ThePages
from omos.gateway.inbox.region_names import check_region, region_frame, region_names
from omos.gateway.inbox.submissions import TheSubmission
from omos.gateway.inbox.versions import Edit, OutdatedFormError
from omos.regions.checklist import checklist, count_missing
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
_SWITCHES = ("requires_consent", "notify_webhook", "requires_second_factor", "attachments")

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
        missing = {
            region: count_missing(
                checklist(db, region, backend.guides.get(region), backend.settings)
            )
            for region in names
        }
    return pages.render("region/regions.html", regions=settings, names=names, missing=missing)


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
                saved = lock_region_settings(db, region)
                submission.check_version(_as_fields(saved))
                change_region(db, admin, region, _from_fields(fields, saved, admin))
    except (InputError, OutdatedFormError) as error:
        surroundings = _surroundings(backend, pages, admin, region)
        return pages.refuse(_FORM, error, edit=submission.refused(error, fields), **surroundings)
    return pages.redirect(f"/inbox/regions/{region}", pages.gettext("The settings are saved."))


def _as_fields(settings: RegionSettings) -> dict[str, str]:
    return {
        "name": settings.name or "",
        "privacy_url": str(settings.privacy_url or ""),
        "handoff": settings.handoff,
        **{day: write_day(number, settings.opening_hours) for number, day in enumerate(WEEKDAYS)},
        "state": settings.state or "",
        "notify_about": settings.notify_about,
        "notify_emails": "\n".join(settings.notify_emails),
        **{service: settings.emergency_numbers.get(service, "") for service in SERVICES},
        **{switch: "on" if getattr(settings, switch) else "" for switch in _SWITCHES},
    }


def _from_fields(
    fields: Mapping[str, str], saved: RegionSettings, admin: Account
) -> RegionSettings:
    """Raises a FieldError that has every wrong field, in the form's order."""
    faults: dict[str, str] = {}
    hours = []
    for number, day in enumerate(WEEKDAYS):
        try:
            hours += read_day(number, fields[day])
        except InputError as error:
            faults[day] = str(error)
    if fields["requires_second_factor"] and not admin.has_second_factor:
        faults["requires_second_factor"] = "Set up your own second factor first"
    try:
        settings = saved.changed(
            name=fields["name"] or None,
            privacy_url=fields["privacy_url"] or None,
            state=fields["state"] or None,
            handoff=fields["handoff"],
            notify_about=fields["notify_about"],
            notify_emails=re.findall(r"[^\s,;]+", fields["notify_emails"]),
            opening_hours=hours,
            emergency_numbers={service: fields[service] for service in SERVICES if fields[service]},
            **{switch: bool(fields[switch]) for switch in _SWITCHES},
        )
    except FieldError as error:
        faults |= error.faults
    if faults:
        raise FieldError({name: faults[name] for name in fields if name in faults})
    return settings


def _surroundings(backend: Backend, pages: Pages, admin: Account, region: str) -> dict[str, object]:
    numbers = emergency_numbers(pages.language, RegionRules())
    day_names = get_day_names("wide", locale=pages.language)
    weekdays = {day: day_names[number] for number, day in enumerate(WEEKDAYS)}
    labels = {
        "name": pages.gettext("Name of the region"),
        "privacy_url": pages.gettext("Link to the privacy notice"),
        "requires_consent": pages.gettext("It must be accepted before the first message"),
        "attachments": pages.gettext("Allow photos and PDFs"),
        "handoff": pages.gettext("Hand-off to a person"),
        "state": pages.gettext("State, for its public holidays"),
        "notify_about": pages.gettext("Notify about"),
        "notify_emails": pages.gettext("E-mail addresses, one a line"),
        "notify_webhook": pages.gettext("Call the operator's webhook"),
        "requires_second_factor": pages.gettext("Require a second factor"),
    }
    return region_frame(backend, admin, region, "") | {
        "states": STATES,
        "weekdays": weekdays,
        "national_numbers": numbers,
        "fault_labels": labels | weekdays | {each.service: each.label for each in numbers},
        "can_mail": backend.settings.smtp_host is not None,
        "can_call": backend.settings.webhook_url is not None,
    }
