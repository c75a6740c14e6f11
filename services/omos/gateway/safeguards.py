"""What holds for every request: security headers, a size limit and no traceback."""

import logging

from fastapi import Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from omos.domain import MAX_MESSAGE_CHARACTERS
from omos.gateway.errors import problem_response
from omos.gateway.uploads import upload_bytes
from omos.monitoring.chat_metrics import HTTP_RESPONSES

# The longest message fits, even with each character escaped as twelve bytes.
MAX_BODY_BYTES = 256 * 1024

# Defaults: a route may set its own.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    # Tells our pages a reply of ours from that of a Wi-Fi's sign-in page or a proxy.
    "OMoS-Reply": "1",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    # With "no-referrer", browsers would also hide the origin of our own forms from us.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

logger = logging.getLogger(__name__)


class Safeguards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                _add_headers(MutableHeaders(scope=message), secure=scope["scheme"] == "https")
                HTTP_RESPONSES.labels(message["status"]).inc()
            await send(message)

        try:
            await self._app(scope, _limited(scope, receive), send_with_headers)
        except Exception:
            logger.exception("A request failed.")
            if not started:
                message = "Something went wrong in OMoS; try again."
                response = problem_response(Request(scope), 500, "error", message)
                await response(scope, receive, send_with_headers)


def _add_headers(headers: MutableHeaders, *, secure: bool) -> None:
    for name, value in _HEADERS.items():
        headers.setdefault(name, value)
    if secure:
        headers.setdefault("Strict-Transport-Security", "max-age=31536000")


def too_large(file_bytes: int = 0) -> HTTPException:
    if file_bytes:
        return HTTPException(413, f"The files are larger than {file_bytes >> 20} MB; send less.")
    return HTTPException(
        413,
        f"The request is larger than {MAX_BODY_BYTES // 1024} KiB; "
        f"shorten the message to at most {MAX_MESSAGE_CHARACTERS:,} characters.",
    )


def _limited(scope: Scope, receive: Receive) -> Receive:
    size_bytes, announced_bytes = 0, int(Headers(scope=scope).get("Content-Length", 0))

    async def receive_within_limit() -> Message:
        nonlocal size_bytes
        message = await receive()
        size_bytes += len(message.get("body", b""))
        if (most := max(size_bytes, announced_bytes)) > MAX_BODY_BYTES:
            file_bytes = upload_bytes(scope["path"])
            if most > MAX_BODY_BYTES + file_bytes:
                raise too_large(file_bytes)
        return message

    return receive_within_limit
