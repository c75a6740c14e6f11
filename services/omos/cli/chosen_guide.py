"""The one guide that a command with no server works on."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from omos.domain import Guide, InputError

if TYPE_CHECKING:
    from omos.needs.sheet import Sheet
    from omos.settings import Settings

PagesOption = Annotated[
    list[Path] | None,
    typer.Option(help="An Integreat pages.json or a folder. Default: what is served."),
]
RegionOption = Annotated[str | None, typer.Option(help="A stored region, or one in --pages.")]


def chosen_guide(settings: "Settings", pages: Sequence[Path] | None, region: str | None) -> Guide:
    from omos.guide.sources.local_files import load_guides
    from omos.wiring.installed_guides import default_regions, guide_of

    if pages:
        guides = load_guides(pages)
        return guides[_chosen_region(region, guides)]
    return guide_of(settings, region or _chosen_region(None, default_regions(settings)))


@contextmanager
def stored_sheet(settings: "Settings") -> Iterator["Sheet | None"]:
    """What a server has already looked up, if there is one."""
    from omos.needs.stored_sheet import StoredSheet
    from omos.wiring.guides import opened_database
    from omos.wiring.store import missing_database_file

    if missing_database_file(settings):
        yield None
        return
    with opened_database(settings) as database:
        yield StoredSheet(database)


def _chosen_region(wanted: str | None, regions: Collection[str]) -> str:
    if wanted is None and len(regions) == 1:
        return next(iter(regions))
    if wanted is None or wanted not in regions:
        raise InputError(f"The pages cover {', '.join(sorted(regions))}; choose one with --region.")
    return wanted
