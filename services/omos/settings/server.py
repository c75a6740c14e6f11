"""Settings of the gateway, the store and the job runner."""

from ipaddress import ip_network
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import BaseModel, Field, HttpUrl, SecretStr

from omos.settings.lists import Networks


class ServingSettings(BaseModel):
    """The server and its limits."""

    data_dir: Path = Field(default_factory=lambda: user_data_path("omos"))
    """The folder that holds the database, `omos.db`. By default `~/.local/share/omos` on Linux and
    `~/Library/Application Support/omos` on a Mac."""
    database_url: SecretStr | None = None
    """Another database: `sqlite:///FILE`, or `postgresql://USER:PASSWORD@HOST/NAME`, which needs
    the extra `cluster`."""
    public_url: HttpUrl | None = None
    """Where people reach OMoS, and so the base of all links. By default, the address that it
    listens on."""
    trusted_proxies: Networks = (ip_network("127.0.0.1"),)
    """The addresses or networks of the proxies whose `X-Forwarded-*` headers are believed."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`debug` adds a line for each stage."""

    retention_days: int = Field(default=90, ge=1, le=3650)
    """A conversation is deleted this long after its last message. The value is stored, and holds
    until another is set."""
    claim_minutes: int = Field(default=30, ge=1, le=10_080)
    """How long a claimed case may leave a newcomer waiting before it returns to the queue."""
    question_deadline_seconds: int = Field(default=300, ge=1, le=86_400)
    """After this long without an outcome, a question goes to a counselor."""

    max_open_questions: int = Field(default=1000, ge=1)
    """How many messages may wait for the assistant, in all conversations together."""
    messages_per_minute: int = Field(default=20, ge=1)
    """The limit for one conversation. Ratings, changes of language, return codes and requests for a
    person count too."""
    address_requests_per_minute: int = Field(default=600, ge=1)
    """The limit on new conversations, messages and tried codes from one network address. It is high
    because the people in a shelter share one."""
