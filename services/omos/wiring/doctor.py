"""Examines an installation. Whatever is not in order comes with its remedy."""

import os
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from babel.dates import format_timedelta

from omos.domain import OmosError
from omos.guide.storage.paths import recorded_paths
from omos.guide.storage.snapshots import Source, StoredGuide, stored_guides
from omos.guide.storage.sync_schedule import sync_states
from omos.inference import SHIPPED_WEIGHTS
from omos.inference.llm import Turn
from omos.inference.model_files import ModelSource
from omos.jobs.job_queue import backlogs
from omos.letters import tesseract
from omos.remote import RemoteError
from omos.settings import Settings, load_settings
from omos.store.database import Database, now
from omos.store.health import try_writing
from omos.store.schema import address_of, latest_revision, naming_faults, revision_of
from omos.wiring.findings import Diagnosis, Severity
from omos.wiring.go_live import examine_regions
from omos.wiring.llm import build_llm
from omos.wiring.model_downloads import public_models
from omos.wiring.store import connect_database, missing_database_file
from omos.wiring.translation import build_translator

_LONG_WAIT_SECONDS = 60
# A guide is stale once this many syncs should have renewed it.
_MISSED_SYNCS = 3


def examine_installation(
    data_dir: Path | None, *, send_tests: bool = False
) -> Iterator[tuple[str, Diagnosis]]:
    """Yield each finding with the name of its part. One part's fault hides no other's."""
    try:
        settings = load_settings(data_dir=data_dir)
    except OmosError as error:
        yield "settings", (Severity.FAULT, f"{error} Nothing else can be checked before that.")
        return
    checks: dict[str, Callable[[Settings], Iterator[Diagnosis]]] = {
        "settings": _settings,
        "database": _database,
        "broker": _broker,
        "models": _models,
        "translators": _translators,
        "letters": _letters,
        "guides": _guides,
        "go-live": partial(_go_live, send_tests=send_tests),
    }
    for part, check in checks.items():
        try:
            for finding in check(settings):
                yield part, finding
        except OmosError as error:
            yield part, (Severity.FAULT, str(error))
        except OSError as error:
            yield part, (Severity.FAULT, f"{error.filename}: {error.strerror}; check that path.")


def _settings(settings: Settings) -> Iterator[Diagnosis]:
    yield Severity.OK, "All values are valid."
    if not _is_writable(settings.cache_dir):
        yield Severity.FAULT, f"{settings.cache_dir} cannot be written; change OMOS_CACHE_DIR."


def _database(settings: Settings) -> Iterator[Diagnosis]:
    if file := missing_database_file(settings):
        if _is_writable(file.parent):
            yield Severity.NOTE, f"There is no {file} yet; `omos serve` creates it."
        else:
            yield Severity.FAULT, f"{file} cannot be created; choose another --data-dir."
        return
    database = connect_database(settings)
    if not _is_current(database):
        yield Severity.NOTE, f"{address_of(database)} needs migrating; run `omos db migrate`."
        return
    try_writing(database)
    yield Severity.OK, f"{address_of(database)} answers and is up to date."
    with database.reading() as db:
        queues = backlogs(db)
    for service, backlog in queues.items():
        if backlog.age_seconds > _LONG_WAIT_SECONDS:
            command = f"omos worker {service}" if settings.redis_url else "omos serve"
            wait = _span(timedelta(seconds=backlog.age_seconds))
            yield Severity.FAULT, f"A job has waited {wait} for the {service}; start `{command}`."


def _broker(settings: Settings) -> Iterator[Diagnosis]:
    if settings.redis_url is None:
        yield Severity.OK, "None is set, and `omos serve` needs none."
    elif not all(map(find_spec, ("celery", "redis"))):
        yield Severity.FAULT, "Celery or its Redis client is missing; install omos[cluster]."
    else:
        from omos.jobs.broker import check_redis

        check_redis(settings.redis_url.get_secret_value())
        yield Severity.OK, "Redis answers."


def _models(settings: Settings) -> Iterator[Diagnosis]:
    for model in public_models(settings):
        yield _model(model, settings.models_dir)
    tuned = settings.reader_weights
    if tuned and not any(tuned.glob("*.safetensors")):
        yield Severity.FAULT, f"{tuned} has no weights; name a folder that `omos train` wrote."
    for file in sorted(SHIPPED_WEIGHTS.iterdir()):
        if settings.weights and not (settings.weights / file.name).exists():
            advice = "name the folder `final` that `omos train --recipe` wrote"
            yield Severity.FAULT, f"{settings.weights} lacks {file.name}; {advice}."
    if settings.reader != "tagger":
        llm = build_llm(settings)
        try:
            llm.complete([Turn("user", "Hello")], max_tokens=1)
        except RemoteError as error:
            yield Severity.FAULT, f"{error} Check OMOS_LLM_URL and OMOS_LLM_KEY."
        else:
            yield Severity.OK, "The reader's LLM answers."


def _model(model: ModelSource, models_dir: Path | None) -> Diagnosis:
    from huggingface_hub import is_offline_mode, try_to_load_from_cache

    if models_dir:
        is_there = (models_dir / model.name / model.weights).is_file()
    else:
        cached = try_to_load_from_cache(model.name, model.weights, revision=model.revision)
        is_there = isinstance(cached, str)
    if is_there:
        return Severity.OK, f"{model.name} is on disk."
    if models_dir or is_offline_mode():
        place = models_dir or "the cache"
        return Severity.FAULT, f"{model.name} is not in {place}; run `omos models pull` online."
    return (
        Severity.NOTE,
        f"{model.name} is downloaded at the first start, or by `omos models pull`.",
    )


def _translators(settings: Settings) -> Iterator[Diagnosis]:
    translator = build_translator(settings, one_shot=True)
    obstacles = translator.probe()
    for name, obstacle in obstacles.items():
        if obstacle is None:
            yield Severity.OK, f"{name} translates."
        else:
            # Nobody asked for the local model unless it is listed, and it comes by itself.
            is_default = name == "local" and settings.translators is None
            yield Severity.NOTE if is_default else Severity.FAULT, f"{name}: {obstacle}"
    for name, restriction in translator.restrictions.items():
        yield Severity.NOTE, f"{name}: {restriction}"
    if not obstacles:
        yield Severity.NOTE, str(translator.notice())


def _letters(settings: Settings) -> Iterator[Diagnosis]:
    if lack := tesseract.missing():
        yield Severity.NOTE, f"Photos and scans reach the counselors unread. {lack}"
    else:
        yield Severity.OK, "Tesseract reads photos and scans."


def _guides(settings: Settings) -> Iterator[Diagnosis]:
    database = _usable_database(settings)
    if database is None:
        yield Severity.NOTE, "They are checked once the database is in order."
        return
    with database.reading() as db:
        stored, syncs, moment = stored_guides(db), sync_states(db), now(db)
        recorded = {} if settings.redis_url else recorded_paths(db)
    for region, paths in recorded.items():
        if missing := [path for path in paths if not path.exists()]:
            yield Severity.FAULT, f"{region}: {missing[0]} is gone; give `omos serve` new --pages."
        else:
            yield Severity.OK, f"{region} is read from {', '.join(map(str, paths))}."
    for region in sorted({*stored, *syncs, *settings.regions}):
        if region in syncs and (problem := syncs[region].problem):
            yield Severity.FAULT, f"{region}: The last sync failed. {problem}"
        elif region not in stored:
            yield Severity.NOTE, f"{region} is not fetched yet; run `omos guide sync {region}`."
        else:
            yield _guide(stored[region], moment - stored[region].fetched_at, settings)
    if not (stored or recorded or settings.regions):
        if settings.redis_url:
            yield Severity.FAULT, "None is stored; run `omos guide sync REGION`."
        else:
            yield Severity.NOTE, "None is stored; `omos serve` takes --region, --pages or a sample."


def _guide(guide: StoredGuide, age: timedelta, settings: Settings) -> Diagnosis:
    facts = f"{guide.region} has {guide.page_count:,} pages, fetched {_span(age)} ago"
    interval = timedelta(minutes=settings.guide_sync_minutes)
    if guide.source is Source.CMS and age > _MISSED_SYNCS * interval:
        return Severity.NOTE, f"{facts}; renew them with `omos guide sync {guide.region}`."
    if settings.redis_url and not guide.answerable:
        return Severity.NOTE, f"{facts}; they are offered once `omos worker retriever` has run."
    return Severity.OK, f"{facts}."


def _go_live(settings: Settings, *, send_tests: bool) -> Iterator[Diagnosis]:
    if database := _usable_database(settings):
        yield from examine_regions(settings, database, send_tests=send_tests)
    else:
        yield Severity.NOTE, "The regions are checked once the database is in order."


def _usable_database(settings: Settings) -> Database | None:
    try:
        if missing_database_file(settings):
            return None
        database = connect_database(settings)
        return database if _is_current(database) else None
    except OmosError:
        return None


def _is_current(database: Database) -> bool:
    with naming_faults(database), database.reading() as db:
        return revision_of(db) == latest_revision()


def _is_writable(folder: Path) -> bool:
    folder = folder.expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def _span(span: timedelta) -> str:
    return format_timedelta(span, locale="en")
