"""Splits a paragraph into sentences."""

import sentencex

from omos.languages import base


def split_sentences(text: str, language: str) -> list[str]:
    return [part.strip() for part in sentencex.segment(base(language), text) if part.strip()]
