"""What a start can load on another core while it is still importing."""

import threading
from contextlib import suppress
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from omos.domain import InputError
from omos.inference.model_files import EMBEDDING_MODEL
from omos.language.vocabulary import VOCABULARY_FILE, vocabulary_of
from omos.settings import Settings


def load_vocabulary_early(settings: Settings) -> None:
    """It takes half a second without the interpreter's lock. Nothing is downloaded for it."""
    if settings.models_dir:
        files = (settings.models_dir / EMBEDDING_MODEL.name).glob(VOCABULARY_FILE)
    else:
        files = Path(HF_HUB_CACHE).glob(f"*/snapshots/{EMBEDDING_MODEL.revision}/{VOCABULARY_FILE}")

    def load() -> None:
        # The encoder names a damaged file when it is loaded.
        with suppress(InputError, OSError):
            for file in files:
                vocabulary_of(file.parent)

    # No daemon, since an exit in the middle of the library's call would abort.
    threading.Thread(target=load, name="vocabulary").start()
