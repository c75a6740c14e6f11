import pytest

from omos.translator.local_backend import LocalBackend
from omos.translator.model_files import fetch_translation_model


@pytest.fixture(scope="session")
def t5_backend():
    backend = LocalBackend(str(fetch_translation_model("google-t5/t5-small")))
    yield backend
    backend.close()
