"""`omos region`: what a region's admin can also set in the browser."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from omos.cli.records import DataDir, as_columns, opened_database
from omos.domain import HandoffPolicy, InputError

if TYPE_CHECKING:
    from omos.regions.region_settings import RegionSettings
    from omos.store.database import Database

app = typer.Typer(
    help="Show and change a region's settings; export or erase it.", no_args_is_help=True
)

Region = Annotated[str, typer.Argument(help="As in the guide's paths, such as musterstadt.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Cases(StrEnum):
    ALL = "all"
    URGENT = "urgent"


@app.command()
def show(region: Region, as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """Show a region's settings, or the defaults if it has set nothing."""
    from omos.regions.names import stored_name
    from omos.regions.region_settings import checked_region, get_region_settings
    from omos.wiring.installed_guides import check_regions

    region = checked_region(region)
    with (
        opened_database(data_dir, must_exist=True) as (installation, database),
        database.reading() as db,
    ):
        check_regions(installation, db, [region])
        settings, name = get_region_settings(db, region), stored_name(db, region)
    print(settings.model_dump_json() if as_json else _described(name, settings))


@app.command("set")
def set_region(
    region: Region,
    name: Annotated[str | None, typer.Option(help="The name that people see.")] = None,
    handoff: Annotated[
        HandoffPolicy | None, typer.Option(help="What happens when the guide has no answer.")
    ] = None,
    privacy_url: Annotated[str | None, typer.Option(help="The region's privacy notice.")] = None,
    hours: Annotated[
        list[str] | None,
        typer.Option(help='Such as "mon-fri 9-12, 14-16". Repeatable; replaces the whole week.'),
    ] = None,
    state: Annotated[str | None, typer.Option(help="Such as BY, for its public holidays.")] = None,
    number: Annotated[
        list[str] | None,
        typer.Option(help='In place of a national one, such as "women=0821 123456". Repeatable.'),
    ] = None,
    notify: Annotated[
        list[str] | None, typer.Option(help="An e-mail address. Repeatable; replaces the list.")
    ] = None,
    notify_about: Annotated[
        Cases | None, typer.Option(help="Which cases notify; urgent includes high stakes.")
    ] = None,
    webhook: Annotated[bool | None, typer.Option(help="Whether to call OMOS_WEBHOOK_URL.")] = None,
    require_consent: Annotated[
        bool | None, typer.Option(help="Whether the privacy notice must be accepted first.")
    ] = None,
    require_second_factor: Annotated[
        bool | None, typer.Option(help="Whether the region's staff need a second factor.")
    ] = None,
    attachments: Annotated[
        bool | None, typer.Option(help="Whether photos and PDFs may be sent.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Change what is named and keep the rest. An empty value ("") restores the default."""
    from omos.regions.names import stored_name
    from omos.regions.opening_hours import read_days
    from omos.regions.region_settings import change_region, checked_region, lock_region_settings
    from omos.wiring.installed_guides import check_regions

    region = checked_region(region)
    spans = [span for text in hours or () if text for span in read_days(text)]
    named = {
        "name": name,
        "handoff": handoff,
        "privacy_url": privacy_url,
        "opening_hours": spans if hours else None,
        "state": state,
        "notify_emails": notify and [address for address in notify if address],
        "notify_about": notify_about,
        "notify_webhook": webhook,
        "requires_consent": require_consent,
        "requires_second_factor": require_second_factor,
        "attachments": attachments,
    }
    values = {
        key: None if value == "" else value for key, value in named.items() if value is not None
    }
    if not (values or number):
        raise InputError("Name what to change, such as --handoff offered.")
    with (
        opened_database(data_dir, must_exist=True) as (installation, database),
        database.writing() as db,
    ):
        check_regions(installation, db, [region])
        settings = lock_region_settings(db, region)
        numbers = _numbers(settings.emergency_numbers, number or [])
        settings = settings.changed(**values, emergency_numbers=numbers)
        change_region(db, None, region, settings)
        name = stored_name(db, region)
    print(_described(name, settings))


@app.command()
def export(
    region: Region,
    file: Annotated[Path, typer.Argument(help="A new ZIP file.")],
    data_dir: DataDir = None,
) -> None:
    """Write all that is stored about a region, without passwords or keys."""
    from omos.regions.export import export_region

    with _known_region(region, data_dir) as (region, database):
        try:
            descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}; name a new file.") from error
        with os.fdopen(descriptor, "wb") as archive:
            export_region(database, None, region, archive)


@app.command()
def erase(
    region: Region,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Delete all of a region for good, and disable the accounts that have no other."""
    from omos.chat.erasure import erase_region

    with _known_region(region, data_dir, deletes=True) as (region, database):
        if not yes:
            typer.confirm(f"Erase {region}? No restore brings it back.", abort=True, err=True)
        erase_region(database, None, region)
    print(f"{region}: erased")


@contextmanager
def _known_region(
    name: str, data_dir: Path | None, *, deletes: bool = False
) -> Iterator[tuple[str, "Database"]]:
    from omos.regions.region_settings import checked_region, is_known_region
    from omos.wiring.installed_guides import check_regions

    region = checked_region(name)
    with opened_database(data_dir, must_exist=True, deletes=deletes) as (installation, database):
        with database.reading() as db:
            if not is_known_region(db, region):
                check_regions(installation, db, [region])
        yield region, database


def _numbers(current: dict[str, str], changes: list[str]) -> dict[str, str]:
    from omos.answering.emergency_numbers import SERVICES

    numbers = dict(current)
    for change in changes:
        service, equals, number = map(str.strip, change.partition("="))
        if not equals or service not in SERVICES:
            raise InputError(f"Write --number SERVICE=NUMBER, with one of: {', '.join(SERVICES)}.")
        numbers[service] = number
    return {service: number for service, number in numbers.items() if number}


def _described(name: str, settings: "RegionSettings") -> str:
    from omos.regions.opening_hours import WEEKDAYS, write_day

    days = {day: write_day(number, settings.opening_hours) for number, day in enumerate(WEEKDAYS)}
    numbers = (f"{service}={number}" for service, number in settings.emergency_numbers.items())
    values = {
        "name": name,
        "handoff": settings.handoff,
        "privacy-url": str(settings.privacy_url or "(none)"),
        "hours": "; ".join(f"{day} {text}" for day, text in days.items() if text) or "(not stated)",
        "state": settings.state or "(not stated)",
        "numbers": ", ".join(numbers) or "(the national ones)",
        "notify": ", ".join(settings.notify_emails) or "(nobody)",
        "notify-about": settings.notify_about,
        "webhook": "on" if settings.notify_webhook else "off",
        "consent": "required" if settings.requires_consent else "not required",
        "second-factor": "required" if settings.requires_second_factor else "not required",
        "attachments": "on" if settings.attachments else "off",
        "retention": f"{settings.retention_days} days"
        if settings.retention_days
        else "(the server's)",
    }
    return as_columns(list(values.items()))
