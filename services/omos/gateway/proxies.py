"""Reverse proxies. Only a listed one's headers are believed, and the others must do no harm.

Behind an unlisted one, cookies and links follow `OMOS_PUBLIC_URL` or the browser's `Origin`, and
assume https where neither is there.
"""

import logging

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from omos.settings import Settings
from omos.settings.networks import is_forwarded, is_internal, is_within

_UNLISTED = "omos.through_unlisted_proxy"

logger = logging.getLogger(__name__)


class Proxies:
    """Gives a request its client's address and the scheme that the browser used."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._believing: ASGIApp = ProxyHeadersMiddleware(  # type: ignore[assignment]  # Own types.
            self._pass_on,  # type: ignore[arg-type]
            [str(network) for network in settings.trusted_proxies],
        )
        self._has_warned = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        peer = request.client.host if request.client else ""
        is_listed = is_within(peer, self._settings.trusted_proxies)
        scope[_UNLISTED] = not is_listed and is_forwarded(request.headers)
        if scope[_UNLISTED] and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "Requests come through a proxy at %s, so its users share one rate limit; "
                "if it is yours, add it to OMOS_TRUSTED_PROXIES.",
                # Anyone can send such headers, and a public address may be a person's.
                peer if is_internal(peer) else "a public address",
            )
        await self._believing(scope, receive, send)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._is_https_outside(Request(scope)):
            scope["scheme"] = "https"
        here = str(Request(scope).base_url)

        async def send_relative(message: Message) -> None:
            # Behind a proxy, the host that we were asked for may be unknown to the browser.
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                location = headers.get("Location", "")
                if location.startswith(here) and location[len(here) :][:1].isalnum():
                    headers["Location"] = location[len(here) - 1 :]
            await send(message)

        await self._app(scope, receive, send_relative)

    def _is_https_outside(self, request: Request) -> bool:
        """Whoever fakes one of these signs only makes their own cookies stricter."""
        if origin := _own_origin(request):
            return origin.startswith("https:")
        public = self._settings.public_url
        if public is None:
            return is_through_unlisted_proxy(request)
        is_outside = is_forwarded(request.headers) or request.url.hostname == public.host
        return is_outside and public.scheme == "https"


def is_through_unlisted_proxy(request: Request) -> bool:
    """The client's address is then the proxy's, and stands for everybody."""
    return bool(request.scope.get(_UNLISTED))


def public_address(request: Request, path: str) -> str:
    """A link for the one who asks. Never store it: without OMOS_PUBLIC_URL they choose its host."""
    public = request.app.state.backend.settings.public_url
    base = public or _own_origin(request) or f"{request.url.scheme}://{request.url.netloc}"
    return str(base).rstrip("/") + path


def _own_origin(request: Request) -> str | None:
    """Our address as the browser sees it, which it states when one of our pages sends something."""
    origin = request.headers.get("Origin", "")
    if not origin.startswith(("http://", "https://")):
        return None
    is_ours = request.headers.get("Sec-Fetch-Site") == "same-origin"
    return origin if is_ours or origin.partition("://")[2] == request.url.netloc else None
