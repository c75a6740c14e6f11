"""The translate stage: the question in German, where a translator can serve."""

from dataclasses import replace
from functools import cache

from omos import languages
from omos.answering.ports import Inquiry
from omos.languages import GERMAN
from omos.translator.detection import message_language
from omos.translator.ports import Translator


def translate(inquiry: Inquiry, translator: Translator) -> Inquiry:
    # Mostly the one search is the whole message, which is then translated once.
    @cache
    def in_german(text: str) -> str | None:
        source = message_language(text, inquiry.question.ui_language)
        if languages.base(source) == GERMAN:
            return None
        return translator.translate_message(text, source, GERMAN)

    searches = tuple(replace(search, german=in_german(search.text)) for search in inquiry.searches)
    return replace(inquiry, searches=searches, german=in_german(inquiry.question.text))
