from tests.support.browser import open_page, page  # noqa: F401
from tests.support.chat_fixtures import *  # noqa: F403
