import gc
import os

import pytest
from hypothesis import settings

# As the `omos` command does: at the default, looking for garbage takes a tenth of the time.
gc.set_threshold(20_000)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

_SLOWEST = ("tests/faults/", "tests/deploy/", "tests/test_whole_way", "tests/test_quality")


def pytest_collection_modifyitems(items):
    """The slowest files start first, or one process would be left alone with them at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(_SLOWEST))
    # The imported libraries and the tests themselves stay to the end.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _isolated_settings(tmp_path_factory):
    """Keep a developer's own settings, keys and data out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("OMOS_") and name not in {"OMOS_SHARED_DIR", "OMOS_CACHE_DIR"}:
                patch.delenv(name)
        patch.setenv("OMOS_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("OMOS_TRANSLATORS", "none")
        yield


@pytest.fixture(scope="session")
def embedder():
    from omos.settings import Settings
    from omos.wiring.answering import build_embedder

    return build_embedder(Settings())


@pytest.fixture(scope="session")
def tagger():
    from omos.settings import Settings
    from omos.wiring.answering import build_reader

    return build_reader(Settings())
