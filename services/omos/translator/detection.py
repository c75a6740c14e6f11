"""Which language a message is written in, and which one its reply should have."""

import py3langid

from omos import languages
from omos.translator.office_terms import without_office_terms

_SENTENCE_WORDS = 4


def reply_language(text: str, ui_language: str | None) -> str:
    """The interface language, unless the text is a clear sentence in another one."""
    if ui_language and len(without_office_terms(text).split()) < _SENTENCE_WORDS:
        return languages.slug(ui_language)
    return message_language(text, ui_language)


def message_language(text: str, ui_language: str | None) -> str:
    """The language of the text itself, as the source for translating it."""
    words = without_office_terms(text)
    found = py3langid.classify(words)[0] if any(map(str.isalpha, words)) else languages.GERMAN
    if ui_language and languages.base(found) == languages.base(ui_language):
        return languages.slug(ui_language)
    return languages.slug(found)
