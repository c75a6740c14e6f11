"""Builds the translator."""

from omos.settings import Settings
from omos.translator.chain import TranslatorChain


def build_translator(settings: Settings) -> TranslatorChain:
    return TranslatorChain()
