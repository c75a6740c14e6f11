"""Gives each request its deadline, and a newcomer the emergency numbers whatever hangs."""

import asyncio
from contextlib import AbstractContextManager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from omos.deadlines import own_deadline
from omos.domain import OmosError
from omos.gateway.errors import TooSlowError
from omos.gateway.safeguards import MAX_BODY_BYTES
from omos.gateway.uploads import STREAMED
from omos.settings import Settings

# The numbers are promised within five seconds.
DEADLINE_SECONDS = 4.0
_LAST_CHANCE_SECONDS = 0.5
# Enough for a translation, and less than the minute after which proxies give up.
_STAFF_SECONDS = 50
_CMS_PREFIXES = ("/chatanswers/", "/search/", "/translate/")
_CALL_OFF = "omos.call_off_the_refusal"


class Punctuality:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._cms_seconds = settings.cms_routes_wait_seconds + DEADLINE_SECONDS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if STREAMED.fullmatch(scope["path"]):
            with own_deadline(DEADLINE_SECONDS):
                await self._app(scope, receive, send)
            return
        # Anyone may send files to the app's route, as slowly as they like, so these wait on disk.
        with SpooledTemporaryFile(MAX_BODY_BYTES) as body:
            # The time that a message takes over a weak connection does not count against it.
            receive = await _after_the_body(receive, body)
            with own_deadline(self._seconds_for(scope["path"])):
                if scope["path"].startswith("/api/"):
                    await self._answer_in_any_case(scope, receive, send)
                else:
                    await self._app(scope, receive, send)

    def _seconds_for(self, path: str) -> float:
        if path.startswith("/inbox/"):
            return _STAFF_SECONDS
        return self._cms_seconds if path.startswith(_CMS_PREFIXES) else DEADLINE_SECONDS

    async def _answer_in_any_case(self, scope: Scope, receive: Receive, send: Send) -> None:
        """No deadline ends the wait for a disk or a free thread. The work goes on unheard."""
        refusals: list[asyncio.Task[None]] = []
        timer = asyncio.get_running_loop().call_later(
            DEADLINE_SECONDS + _LAST_CHANCE_SECONDS,
            lambda: refusals.append(asyncio.create_task(_refuse(scope, receive, send))),
        )
        scope[_CALL_OFF] = partial(asyncio.get_running_loop().call_soon_threadsafe, timer.cancel)

        async def send_unless_refused(message: Message) -> None:
            timer.cancel()
            if not refusals:
                await send(message)

        try:
            await self._app(scope, receive, send_unless_refused)
        finally:
            timer.cancel()
            for refusal in refusals:
                await refusal


def more_time(request: Request, seconds: float) -> AbstractContextManager[None]:
    """For a route under /api/, on its own thread, whose request turns out to carry files."""
    request.scope[_CALL_OFF]()
    return own_deadline(seconds)


async def _refuse(scope: Scope, receive: Receive, send: Send) -> None:
    # The scope names the app that the request has reached, and each has its own shape of reply.
    refusal = scope["app"].exception_handlers[OmosError]
    error = TooSlowError("OMoS did not finish this request in time; send it again.")
    response = await refusal(Request(scope), error)
    await response(scope, receive, send)


async def _after_the_body(receive: Receive, body: IO[bytes]) -> Receive:
    """Wait for the whole body. The app then receives the same, or the same refusal of its size."""
    last: Message | None = None
    too_large = None
    try:
        while last is None or last.get("more_body"):
            last = await receive()
            body.write(last.pop("body", b""))
    except HTTPException as error:
        too_large = error
    size_bytes = body.tell()
    body.seek(0)

    async def receive_again() -> Message:
        nonlocal last
        if too_large:
            raise too_large
        if last is None:
            return await receive()
        chunk = body.read(MAX_BODY_BYTES)
        if body.tell() < size_bytes:
            return {"type": "http.request", "body": chunk, "more_body": True}
        end, last = last, None
        return {**end, "body": chunk}

    return receive_again
