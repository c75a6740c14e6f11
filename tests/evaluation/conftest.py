import pytest

from omos.evaluation.journal import Journal


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal", "conditions")
