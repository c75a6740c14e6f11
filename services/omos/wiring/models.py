"""Where the two public models come from."""

from omos.domain import InputError
from omos.inference.model_files import EMBEDDING_MODEL, READER_BASE_MODEL, ModelSource
from omos.settings import Settings


def embedding_model(settings: Settings) -> ModelSource:
    return _source(EMBEDDING_MODEL, settings)


def reader_base_model(settings: Settings) -> ModelSource:
    return _source(READER_BASE_MODEL, settings)


def _source(model: ModelSource, settings: Settings) -> ModelSource:
    if settings.models_dir is None:
        return model
    folder = settings.models_dir / model.name
    if not (folder / model.weights).is_file():
        raise InputError(f"{folder} has no {model.weights}; put the model {model.name} there.")
    return ModelSource(str(folder))
