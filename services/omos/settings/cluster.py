"""Settings of gateways and workers that run apart."""

from pydantic import BaseModel, SecretStr


class ClusterSettings(BaseModel):
    """The cluster."""

    redis_url: SecretStr | None = None
    """`redis://:PASSWORD@HOST:6379/0`, or `rediss://` with a checked certificate. Give each
    installation its own number. Redis needs no persistence."""
