"""What a counselor sees of a translation before it is sent."""

from collections.abc import Mapping
from dataclasses import dataclass

from omos.language.languages import GERMAN
from omos.translator.ports import Translator


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview:
    language: str
    german: str
    # What the newcomer would read, and that turned back into German. None where translating failed.
    translation: str | None
    back_translation: str | None
    # Posted back unchanged to send it, so that nothing is translated a second time.
    fields: Mapping[str, str]


def there_and_back(
    translator: Translator, german: str, language: str
) -> tuple[str | None, str | None]:
    translation = translator.translate_message(german, GERMAN, language)
    if not translation:
        return None, None
    return translation, translator.translate_message(translation, language, GERMAN)
