"""What every translation back end promises."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from omos.domain import OmosError


class Fault(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    QUOTA = "quota"
    UNAUTHORIZED = "unauthorized"
    # The server works, but not for this request.
    REJECTED = "rejected"
    SERVER = "server"


class BackendError(OmosError):
    """Its text names the kind of fault alone, since a server's own message may quote the input."""

    code = "translation_failed"

    def __init__(self, fault: Fault) -> None:
        super().__init__(f"The translation back end failed ({fault}).")
        self.fault = fault


class Backend(Protocol):
    """Languages are Integreat slugs."""

    @property
    def name(self) -> str: ...

    def obstacle(self) -> str | None:
        """Why it cannot translate anything at the moment, as far as is known without asking."""

    def supports(self, source: str, target: str) -> bool:
        """False for a pair that it is known to lack. Never waits."""

    def translate(
        self, texts: Sequence[str], source: str, target: str, seconds: float
    ) -> list[str]:
        """Return one translation a text within the time given, or raise BackendError."""
