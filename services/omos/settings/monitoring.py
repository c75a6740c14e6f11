"""Settings of what reaches Prometheus."""

from pydantic import BaseModel

from omos.settings.keys import ServiceKey


class MonitoringSettings(BaseModel):
    """Monitoring."""

    record_evaluations: bool = False
    """`omos eval` also stores its scores for Prometheus. Set it for single runs only, or each
    experiment replaces the scores that alerts watch."""
    metrics_token: ServiceKey | None = None
    """`/metrics` then wants `Authorization: Bearer TOKEN`."""
