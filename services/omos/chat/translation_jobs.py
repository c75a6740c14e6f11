"""Translates for a process that has no translator of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from omos.jobs.calls import Call, CallFailedError
from omos.jobs.work import Handler, Stage
from omos.store.database import Database, DatabaseUnavailableError
from omos.store.signals import Service
from omos.translator.ports import Translator

# Somebody is looking at the screen, so these go ahead of the queued questions.
_MESSAGE = Call(
    Stage("translate_message", Service.TRANSLATOR, priority=0, max_attempts=2),
    TypeAdapter(tuple[str, str, str]),
    TypeAdapter[str | None](str | None),
)
_GUIDE = Call(
    Stage("translate_guide", Service.TRANSLATOR, priority=0, max_attempts=2),
    TypeAdapter(tuple[list[str], str, str]),
    TypeAdapter(list[str | None]),
)


@dataclass(frozen=True, slots=True)
class TranslatorByJob:
    """Asks a translator worker. With none alive, texts stay untranslated."""

    database: Database
    wait_seconds: float

    def translate_message(self, text: str, source: str, target: str) -> str | None:
        request = (text, source, target)
        try:
            return _MESSAGE.run(self.database, request, wait_seconds=self.wait_seconds)
        except (CallFailedError, DatabaseUnavailableError):
            return None

    def translate_guide(self, lines: Sequence[str], source: str, target: str) -> list[str | None]:
        request = (list(lines), source, target)
        try:
            return _GUIDE.run(self.database, request, wait_seconds=self.wait_seconds)
        except (CallFailedError, DatabaseUnavailableError):
            return [None] * len(lines)


def translation_handlers(translator: Translator) -> list[Handler]:
    return [
        _MESSAGE.handler(lambda request: translator.translate_message(*request)),
        _GUIDE.handler(lambda request: translator.translate_guide(*request)),
    ]
