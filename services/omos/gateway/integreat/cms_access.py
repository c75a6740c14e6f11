"""Who may call the routes for the CMS, which have no sign-in in the original."""

from hmac import compare_digest

from fastapi import Request
from starlette.exceptions import HTTPException

from omos.gateway.backend import ClientAddress, TheBackend
from omos.gateway.errors import UnauthorizedError
from omos.gateway.proxies import is_through_unlisted_proxy
from omos.settings.networks import is_internal, is_within


async def check_caller(request: Request, backend: TheBackend, address: ClientAddress) -> None:
    """Each limit that the operator has set must hold."""
    settings = backend.settings
    if not settings.cms_routes:
        raise HTTPException(404)
    if settings.cms_routes_addresses and not is_within(address, settings.cms_routes_addresses):
        raise HTTPException(403, "This address is not in OMOS_CMS_ROUTES_ADDRESSES; add it there.")
    # A listed private network usually holds the reverse proxy too, which passes everybody on.
    if (
        is_through_unlisted_proxy(request)
        and is_internal(address)
        and not settings.cms_routes_token
    ):
        raise HTTPException(403, "This proxy hides who calls; add it to OMOS_TRUSTED_PROXIES.")
    if token := settings.cms_routes_token:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        expected = token.get_secret_value().encode()
        if scheme.lower() != "bearer" or not compare_digest(given.encode("latin-1"), expected):
            raise UnauthorizedError("Send OMOS_CMS_ROUTES_TOKEN as Authorization: Bearer TOKEN.")
