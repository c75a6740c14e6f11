"""What a counselor sees of a translation before it is sent."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from omos.language.languages import GERMAN
from omos.store.attachments import Attachment
from omos.translator.ports import Translator

# How much of a translation an editor has approved.
Approved = Literal["all", "part", "none"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview:
    language: str
    german: str
    # What the newcomer would read, and that turned back into German. None where translating failed.
    translation: str | None
    back_translation: str | None
    # Posted back unchanged to send it, so that nothing is translated a second time.
    fields: Mapping[str, str]
    approved: Approved = "none"
    files: Sequence[Attachment] = ()


def there_and_back(
    translator: Translator, german: str, language: str
) -> tuple[str | None, str | None]:
    translation = translator.translate_message(german, GERMAN, language)
    if not translation:
        return None, None
    return translation, translator.translate_message(translation, language, GERMAN)


def with_approved(
    translator: Translator, german: str, language: str, approved: Mapping[str, str]
) -> tuple[str | None, str | None, Approved]:
    """There and back, but an approved text that fills whole lines keeps its own translation."""
    longest_first = sorted((text for text in approved if text in german), key=len, reverse=True)
    if not longest_first:
        return *there_and_back(translator, german, language), "none"
    pieces = re.split(f"(?m)^({'|'.join(map(re.escape, longest_first))}) *$", german)
    parts = list(filter(None, map(str.strip, pieces)))
    pairs = [
        (approved[part], part) if part in approved else there_and_back(translator, part, language)
        for part in parts
    ]
    there, back = (
        "\n\n".join(filter(None, texts)) if all(texts) else None
        for texts in zip(*pairs, strict=True)
    )
    kept = [part in approved for part in parts]
    return there, back, "all" if all(kept) else "part" if any(kept) else "none"
