"""Compresses the large replies that hold no secret."""

from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from omos.gateway.chat.routes import CHAT_PATH
from omos.gateway.integreat.app_chat import APP_PREFIX

# What fits one packet gains nothing.
_LEAST_BYTES = 1400
# Photos and PDFs are compressed already, and megabytes of them would hold up every request.
_FILES = ("/api/v1/conversation/attachments/", f"{APP_PREFIX}/files/")


class Compression:
    """A compressed size tells a secret to whoever can place text beside it and count the bytes.

    So replies that hand out a token stay as they are, and so does the inbox, where a newcomer's
    words stand beside a form's token. Starlette passes live streams through untouched.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._compressing = GZipMiddleware(app, _LEAST_BYTES, compresslevel=5)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._compressing if scope["type"] == "http" and _is_safe(scope) else self._app
        await app(scope, receive, send)


def _is_safe(scope: Scope) -> bool:
    path: str = scope["path"]
    is_read = scope["method"] == "GET" and (path == CHAT_PATH or path.startswith("/api/"))
    if path.startswith(_FILES) or b"with_files" in scope["query_string"]:
        return False
    # The Integreat app gets the whole chat back with each message that it sends.
    return is_read or path.startswith(APP_PREFIX)
