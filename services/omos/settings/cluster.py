"""Settings of gateways and workers that run apart."""

from pydantic import BaseModel, SecretStr


class ClusterSettings(BaseModel):
    redis_url: SecretStr | None = None
