import pytest

from tests.gateway.chat.visitor import Visitor
from tests.support.browser import PHONE, open_page  # noqa: F401


@pytest.fixture
def visit(open_page, product):  # noqa: F811
    """Opens the chat page on a new phone."""

    def on_new_phone(language="en", **options):
        visitor = Visitor(open_page(**{"viewport": PHONE} | options), product)
        visitor.open(language)
        return visitor

    return on_new_phone


@pytest.fixture
def visitor(visit):
    return visit()
