"""The translate stage: the question in German, where a translator can serve."""

from dataclasses import replace
from functools import cache

from omos.answering.ports import Inquiry
from omos.language import languages
from omos.language.languages import GERMAN
from omos.translator.ports import Translator


def translate(inquiry: Inquiry, translator: Translator) -> Inquiry:
    # Mostly the one search is the whole message, which is then translated once.
    @cache
    def in_german(text: str, source: str) -> str | None:
        if not text or languages.base(source) == GERMAN:
            return None
        return translator.translate_message(text, source, GERMAN)

    whole = in_german(inquiry.question.text, inquiry.written_in)
    searches = (replace(s, german=in_german(s.text, s.language)) for s in inquiry.searches)
    return replace(inquiry, searches=tuple(searches), german=whole)
