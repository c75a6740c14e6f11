from tests.support.chat_fixtures import *  # noqa: F403
