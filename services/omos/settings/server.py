"""Settings of the gateway, the store and the job runner."""

from ipaddress import ip_network
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import BaseModel, Field, HttpUrl, SecretStr

from omos.settings.lists import Networks


class ServingSettings(BaseModel):
    data_dir: Path = Field(default_factory=lambda: user_data_path("omos"))
    database_url: SecretStr | None = None
    # Where people reach OMoS, if that is not the address it listens on.
    public_url: HttpUrl | None = None
    # Addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed.
    trusted_proxies: Networks = (ip_network("127.0.0.1"),)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    retention_days: int = Field(default=90, ge=1, le=3650)
    claim_minutes: int = Field(default=30, ge=1, le=10_080)
    question_deadline_seconds: int = Field(default=300, ge=1, le=86_400)

    max_open_questions: int = Field(default=1000, ge=1)
    messages_per_minute: int = Field(default=20, ge=1)
    # Hundreds of people in a shelter share one address.
    address_requests_per_minute: int = Field(default=600, ge=1)
