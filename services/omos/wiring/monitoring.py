"""Builds the guard of `/metrics`."""

from omos.gateway.metrics_access import MetricsAccess
from omos.settings import Settings


def metrics_access(settings: Settings, *, in_one_process: bool = False) -> MetricsAccess:
    return MetricsAccess(
        token=settings.metrics_token,
        public_host=settings.public_url.host if settings.public_url else None,
        shares_address_with_proxy=in_one_process,
    )
