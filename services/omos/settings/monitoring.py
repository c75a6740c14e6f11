"""Settings of what reaches Prometheus."""

from pydantic import BaseModel

from omos.settings.keys import ServiceKey


class MonitoringSettings(BaseModel):
    # Off by default, so that an experiment does not replace the scores that alerts watch.
    record_evaluations: bool = False
    metrics_token: ServiceKey | None = None
