"""What every translation back end promises."""

from collections.abc import Sequence
from typing import Protocol


class TranslationBackend(Protocol):
    """Languages are Integreat slugs."""

    @property
    def name(self) -> str: ...

    def obstacle(self) -> str | None:
        """Why it can translate nothing at the moment, as far as is known without asking."""

    def supports(self, source: str, target: str) -> bool:
        """False for a pair that it is known to lack."""

    def translate(
        self, texts: Sequence[str], source: str, target: str, seconds: float
    ) -> list[str]:
        """Return one translation a text within the time given, or raise RemoteError.

        A text that could not be finished comes back empty, never cut short.
        """
