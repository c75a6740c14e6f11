"""Downloads the models that the settings use."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from omos.domain import InputError
from omos.inference.model_files import (
    EMBEDDING_MODEL,
    READER_BASE_MODEL,
    ModelSource,
    ModelUnavailableError,
    fetch_model,
)
from omos.settings import Settings
from omos.wiring.translation import pull_translation_model


def public_models(settings: Settings) -> list[ModelSource]:
    """Those of the retriever and the reader."""
    return [EMBEDDING_MODEL] if settings.reader == "llm" else [EMBEDDING_MODEL, READER_BASE_MODEL]


def pull_models(settings: Settings) -> Iterator[Path]:
    """Yield each model's folder once it is complete. What is there already is not fetched."""
    shelf = settings.models_dir
    for model in public_models(settings):
        if shelf is None:
            yield fetch_model(model)
        elif (shelf / model.name / model.weights).is_file():
            yield shelf / model.name
        else:
            yield _copy(fetch_model(model), shelf / model.name)
    try:
        folder = pull_translation_model(settings)
    except ModelUnavailableError as error:
        raise ModelUnavailableError(
            f"{error} To do without it, leave `local` out of OMOS_TRANSLATORS."
        ) from error
    if folder is None:
        return
    name = settings.translation_model
    if shelf is None or folder in (shelf / name, Path(name).expanduser()):
        yield folder
    else:
        yield _copy(folder, shelf / name)


def _copy(folder: Path, destination: Path) -> Path:
    """All or nothing, and as plain files: the cache holds links, which would not travel."""
    unfinished = destination.with_name(f".{destination.name}.{uuid4().hex}")
    try:
        shutil.copytree(folder, unfinished, copy_function=shutil.copyfile)
        unfinished.rename(destination)
    except OSError as error:
        shutil.rmtree(unfinished, ignore_errors=True)
        raise InputError(
            f"{destination} cannot be written ({error.strerror or 'copying failed'}); remove it if "
            "it is there, and check the folder's permissions and the free disk space."
        ) from error
    return destination
