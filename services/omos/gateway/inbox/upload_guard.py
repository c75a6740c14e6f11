"""Only those who are signed in can make the inbox hold a file in memory."""

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from omos.deadlines import own_deadline
from omos.domain import OmosError
from omos.gateway.errors import UnauthorizedError, status_of
from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.gateway.safeguards import MAX_BODY_BYTES
from omos.staff.sign_ins import signed_in_account
from omos.store.database import Database

_CHECK_SECONDS = 4


class UploadGuard:
    """The routes check access only once the body is there, so this stands before its buffer."""

    def __init__(self, app: ASGIApp, database: Database, prefix: str) -> None:
        self._app = app
        self._database = database
        self._prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size_bytes = 0

        async def receive_if_signed_in() -> Message:
            nonlocal size_bytes
            message = await receive()
            before, size_bytes = size_bytes, size_bytes + len(message.get("body", b""))
            if before <= MAX_BODY_BYTES < size_bytes:
                try:
                    await run_in_threadpool(self._check, Request(scope))
                except OmosError as error:
                    # No other kind of fault gets past the code that reads a form.
                    raise HTTPException(status_of(error)) from error
            return message

        is_inbox = scope.get("path", "").startswith(self._prefix)
        await self._app(scope, receive_if_signed_in if is_inbox else receive, send)

    def _check(self, request: Request) -> None:
        with own_deadline(_CHECK_SECONDS), self._database.reading() as db:
            if signed_in_account(db, request.cookies.get(VISIT_COOKIE, "")) is None:
                raise UnauthorizedError("Your sign-in has ended; sign in again.")
