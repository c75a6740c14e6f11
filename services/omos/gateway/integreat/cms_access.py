"""Who may call the routes for the CMS, which have no sign-in in the original."""

from contextlib import suppress
from hmac import compare_digest
from ipaddress import IPv6Address, ip_address

from fastapi import Request
from starlette.exceptions import HTTPException

from omos.gateway.backend import ClientAddress, TheBackend
from omos.gateway.errors import UnauthorizedError
from omos.settings import Settings


async def check_caller(request: Request, backend: TheBackend, address: ClientAddress) -> None:
    """Each limit that the operator has set must hold."""
    settings = backend.settings
    if not settings.cms_routes:
        raise HTTPException(404)
    if settings.cms_routes_addresses and not _is_listed(address, settings):
        raise HTTPException(403, "This address is not in OMOS_CMS_ROUTES_ADDRESSES; add it there.")
    if token := settings.cms_routes_token:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        expected = token.get_secret_value().strip().encode()
        if scheme.lower() != "bearer" or not compare_digest(given.encode("latin-1"), expected):
            raise UnauthorizedError("Send OMOS_CMS_ROUTES_TOKEN as Authorization: Bearer TOKEN.")


def _is_listed(address: str, settings: Settings) -> bool:
    with suppress(ValueError):
        caller = ip_address(address)
        if isinstance(caller, IPv6Address):
            caller = caller.ipv4_mapped or caller
        return any(caller in network for network in settings.cms_routes_addresses)
    return False
