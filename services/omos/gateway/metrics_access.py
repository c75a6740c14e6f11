"""Who may read the metrics, which show when an emergency came and in which language."""

from dataclasses import dataclass
from hmac import compare_digest

from pydantic import SecretStr
from starlette.exceptions import HTTPException
from starlette.requests import Request

from omos.settings.networks import is_forwarded, is_internal, is_loopback


@dataclass(frozen=True, slots=True, kw_only=True)
class MetricsAccess:
    token: SecretStr | None = None
    # The host of OMOS_PUBLIC_URL.
    public_host: str | None = None
    # In one process, the proxy and Prometheus usually both come from the loopback address.
    shares_address_with_proxy: bool = False

    def check(self, request: Request) -> None:
        peer = request.client.host if request.client else ""
        if not is_internal(peer) or is_forwarded(request.headers):
            raise HTTPException(404)
        if self.token:
            scheme, _, given = request.headers.get("Authorization", "").partition(" ")
            expected = self.token.get_secret_value().encode()
            if scheme.lower() != "bearer" or not compare_digest(given.encode("latin-1"), expected):
                message = "Send OMOS_METRICS_TOKEN as Authorization: Bearer TOKEN."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        elif self._may_come_through_a_bare_proxy(request.url.hostname or "", peer):
            raise HTTPException(403, "OMoS is public; set OMOS_METRICS_TOKEN and send it.")

    def _may_come_through_a_bare_proxy(self, host: str, peer: str) -> bool:
        if self.public_host is None or is_loopback(self.public_host):
            return False
        # Such a proxy passes the public name on, or names the port that a container publishes.
        is_published_port = is_loopback(host) and not is_loopback(peer)
        return self.shares_address_with_proxy or host == self.public_host or is_published_port
