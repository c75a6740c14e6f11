"""Where the local translation model's files are."""

from contextlib import suppress
from pathlib import Path

from omos.models import ModelSource, ModelUnavailableError, fetch_model

# Repositories have either or both; facebook/m2m100_418M has only the second.
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")


def is_on_disk(model: str) -> bool:
    return Path(model).is_dir() or _cached_weights(model) is not None


def fetch_translation_model(model: str) -> Path:
    """Return the model's folder, downloading it if need be."""
    if weights := _cached_weights(model):
        return fetch_model(ModelSource(model, weights=weights))
    with suppress(ModelUnavailableError):
        return fetch_model(ModelSource(model, weights=_WEIGHT_FILES[0]))
    return fetch_model(ModelSource(model, weights=_WEIGHT_FILES[1]))


def _cached_weights(model: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # A folder's path is no valid name on the Hub.
        for weights in _WEIGHT_FILES:
            if isinstance(try_to_load_from_cache(model, weights), str):
                return weights
    return None
