"""The chat's fixtures, with every test that uses a database run on SQLite and on PostgreSQL."""

import pytest

from tests.support.chat_fixtures import *  # noqa: F403


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    return request.param
