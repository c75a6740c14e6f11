"""Builds the LLM client and chooses the reader."""

from collections.abc import Callable

from omos.domain import InputError
from omos.reader.ports import Reader
from omos.settings import Settings


def configured_reader(settings: Settings, local: Callable[[], Reader]) -> Reader:
    """The reader that the settings name. `local` is called only if the tagger is needed."""
    if settings.reader == "tagger":
        return local()
    raise InputError(f"OMOS_READER={settings.reader} needs an LLM server; set OMOS_LLM_URL.")
