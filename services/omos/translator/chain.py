"""The ordered chain of back ends."""

from collections.abc import Sequence


class TranslatorChain:
    def translate_message(self, text: str, source: str, target: str) -> str | None:
        return text if source == target else None

    def translate_guide(self, lines: Sequence[str], source: str, target: str) -> list[str | None]:
        return [self.translate_message(line, source, target) for line in lines]
