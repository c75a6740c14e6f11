"""Builds the guide library and the sweeps that keep it current."""

from collections.abc import Callable, Mapping

from omos.domain import Guide
from omos.settings import Settings
from omos.store.database import Database
from omos.store.library import Addition, GuideLibrary, Indexer
from omos.store.work import Sweep

_FOLLOW_SECONDS = 1

ADDITIONS: tuple[Addition, ...] = ()


def open_library(database: Database) -> GuideLibrary:
    """For a cluster: every stored guide, each offered once a retriever has indexed it."""
    return GuideLibrary(database, ADDITIONS)


def open_own_library(
    settings: Settings, database: Database, fixed: Mapping[str, Guide]
) -> GuideLibrary:
    """For one process: the given guides and the configured regions, and nothing else."""
    library = GuideLibrary(database, ADDITIONS, regions=settings.regions, fixed=fixed)
    library.offer_at_once()
    return library


def library_sweeps(settings: Settings, library: GuideLibrary) -> list[Sweep]:
    """For a gateway."""
    return [_following(library)]


def index_library(library: GuideLibrary, replace_guide: Callable[[Guide], object]) -> list[Sweep]:
    """For a retriever: index every guide now, and return the sweeps that follow changes."""
    indexer = Indexer(library, replace_guide)
    indexer.index_at_start()
    return [
        _following(library),
        # A new region takes minutes, for which a deleted page elsewhere must not wait.
        Sweep("new guides", _FOLLOW_SECONDS, indexer.index_new_regions),
        Sweep("changed guides", _FOLLOW_SECONDS, indexer.index_changes),
    ]


def _following(library: GuideLibrary) -> Sweep:
    return Sweep("guide library", _FOLLOW_SECONDS, library.refresh)
