"""What the rest of the product may ask of the translator."""

from collections.abc import Sequence
from typing import Protocol


class Translator(Protocol):
    """Never raises: None stands for a text that no back end translated well."""

    def translate_message(self, text: str, source: str, target: str) -> str | None:
        """Translate what a person wrote. It is never cached."""

    def translate_guide(self, lines: Sequence[str], source: str, target: str) -> list[str | None]:
        """Translate public lines of a guide, one result a line."""
