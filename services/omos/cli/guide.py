"""`omos guide`: the guides that are kept in the database."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from omos.cli import explanations
from omos.cli.records import DataDir, as_columns, opened_database
from omos.cli.sheet import sheet
from omos.domain import InputError, OmosError

if TYPE_CHECKING:
    from omos.guide.storage.snapshots import StoredGuide
    from omos.settings import Settings
    from omos.store.database import Database

app = typer.Typer(help="Fetch, list, inspect and remove guides.", no_args_is_help=True)
app.command(epilog=explanations.SHEET)(sheet)


@app.command()
def sync(
    regions: Annotated[
        list[str] | None,
        typer.Argument(help="As in integreat.app/REGION. Default: all that come from the CMS."),
    ] = None,
    region: Annotated[list[str] | None, typer.Option(help="The same as REGIONS.")] = None,
    pages: Annotated[
        list[Path] | None, typer.Option(help="Import this pages.json or folder. Repeatable.")
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Import the sample guide.")] = False,
    accept_shrink: Annotated[
        bool, typer.Option("--accept-shrink", help="Store a guide even if much of it is gone.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Fetch regions from the Integreat CMS, or import files. A running OMoS picks them up."""
    from omos.guide.sources.cms import region_names

    named = region_names([*(regions or ()), *(region or ())])
    if sum(map(bool, (named, pages, sample))) > 1:
        raise InputError("Give only one of regions, --pages and --sample.")
    if accept_shrink and not (named or pages or sample):
        raise InputError("Name the region whose shrinking you accept.")
    deletes = bool(pages or sample or accept_shrink)
    with opened_database(data_dir, deletes=deletes) as (settings, database):
        if pages or sample:
            _import(settings, database, pages or [], accept_shrink)
        else:
            _fetch(settings, database, named, accept_shrink)


@app.command("list")
def list_guides(data_dir: DataDir = None) -> None:
    """Show the stored guides, their age and what went wrong in the last sync."""
    from babel.dates import format_timedelta

    from omos.guide.storage.paths import recorded_paths
    from omos.guide.storage.snapshots import UNQUOTED_AFTER, stored_guides
    from omos.guide.storage.sync_schedule import sync_states

    with opened_database(data_dir) as (settings, database), database.reading() as db:
        guides, states, paths = stored_guides(db), sync_states(db), recorded_paths(db)
    rows = [("REGION", "SOURCE", "PAGES", "AGE", "LANGUAGES")]
    for region, guide in guides.items():
        age = format_timedelta(database.clock() - guide.fetched_at, threshold=2, locale="en")
        rows.append((region, guide.source, str(guide.page_count), age, " ".join(guide.languages)))
    if guides:
        print(as_columns(rows))
    elif not paths:
        print("No guide is stored; fetch one with: omos guide sync REGION")
    for region, files in paths.items():
        print(f"{region}: omos serve reads it from {', '.join(map(str, files))}")
    for region, guide in guides.items():
        if guide.unconfirmed_for(database.clock()) > UNQUOTED_AFTER:
            print(f"\n{region}: too old to be quoted, until a sync succeeds.")
    for region, state in sorted(states.items()):
        if state.problem and region in {*guides, *settings.regions}:
            print(f"\n{region}: {state.failures} failed sync(s) in a row. {state.problem}")


@app.command()
def remove(region: str, data_dir: DataDir = None) -> None:
    """Stop serving and fetching a region. Its conversations stay."""
    from omos.guide.storage.snapshots import remove_guide

    with opened_database(data_dir, deletes=True) as (settings, database):
        if region in settings.regions:
            raise InputError(f"{region} would be fetched again; take it out of OMOS_REGIONS first.")
        with database.writing() as db:
            if not remove_guide(db, region):
                raise InputError(f"No guide is stored for {region!r}; see: omos guide list")
    print(f"{region}: removed")


def _import(
    settings: "Settings", database: "Database", paths: Sequence[Path], accept_shrink: bool
) -> None:
    from omos.guide.sources.local_files import load_guides
    from omos.guide.storage.replacement import import_guides
    from omos.guide.storage.snapshots import stored_guides

    guides = load_guides(paths, settings.app_url)
    changes = import_guides(database, guides.values(), accept_shrink=accept_shrink)
    with database.reading() as db:
        stored = stored_guides(db)
    for region, changed in changes.items():
        _report(stored[region], changed)


def _fetch(
    settings: "Settings", database: "Database", named: Sequence[str], accept_shrink: bool
) -> None:
    from omos.guide.storage.paths import forget_paths
    from omos.guide.storage.snapshots import stored_guides
    from omos.guide.storage.sync_schedule import synced_regions
    from omos.wiring.guides import build_sync

    with database.reading() as db:
        regions = named or sorted(synced_regions(db, settings.regions))
    if not regions:
        raise InputError("No region comes from the CMS yet; name one: omos guide sync augsburg")
    faults: list[OmosError] = []
    for region in regions:
        result = build_sync(settings, database).sync(region, accept_shrink=accept_shrink)
        with database.writing() as db:
            stored = stored_guides(db).get(region)
            if named and not result.fault:
                forget_paths(db, [region])
        if stored and (result.changed or not result.fault):
            _report(stored, result.changed)
        if result.fault:
            faults.append(result.fault)
    for fault in faults[:-1]:
        print(f"omos: {fault}", file=sys.stderr)
    if faults:
        raise faults[-1]


def _report(guide: "StoredGuide", changed: bool) -> None:
    state = "updated" if changed else "unchanged"
    print(f"{guide.region}: {state}, {guide.page_count} pages in {' '.join(guide.languages)}")
