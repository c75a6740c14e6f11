"""Hands each line to one back end after another, until one translates it well.

A message is translated whole or not at all. Guide lines are cached, even those that come too late
for their asker. What people write is never cached or logged.
"""

import logging
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from cachetools import LRUCache

from omos import deadlines
from omos.language import languages
from omos.language.scripts import serbian_in_latin
from omos.monitoring import translator_metrics as metrics
from omos.remote import Fault, RemoteError
from omos.translator.backend import KeepLate, TranslationBackend
from omos.translator.checks import find_flaw
from omos.translator.placeholders import PLACEHOLDER, Shielded, shield, with_readable_digits

_log = logging.getLogger(__name__)

# About five megabytes.
_CACHED_LINES = 10_000
# A back end gets the time-out once more for so many characters, but three times at most.
_CHARACTERS_PER_TIMEOUT = 1000
_MOST_TIMEOUTS = 3
# All back ends together, unless the deadline comes first.
_CHAIN_TIMEOUTS = 4
# With less than this, or half a short time-out, a healthy back end would be taken for a dead one.
_FEWEST_SECONDS = 5
# Indentation and a list's marker, then the words. "1." is no marker: it may be a date.
_LINE = re.compile(r"^([^\S\n]*(?:(?:[-*•–>]|\d{1,2}\))[^\S\n]+)?)(\S(?:.*\S)?)", re.MULTILINE)
_PROBE = "The office is open today."


class TranslatorChain:
    """The product's Translator.

    `orders` names other back ends for single base languages. A back end with an entry in
    `restrictions`, which says why, gets the guide's lines and never a message. `is_ready` is for
    a worker's probe.
    """

    def __init__(
        self,
        backends: Sequence[TranslationBackend],
        *,
        timeout_seconds: float,
        orders: Mapping[str, Sequence[TranslationBackend]] | None = None,
        restrictions: Mapping[str, str] | None = None,
        is_ready: Callable[[], bool] = lambda: True,
        cached_lines: int = _CACHED_LINES,
    ) -> None:
        self.is_ready = is_ready
        self.restrictions = restrictions or {}
        self._default_order = backends
        self._orders = orders or {}
        self._timeout_seconds = timeout_seconds
        # By a guide's line, its language and the translation's language.
        self._cache: LRUCache[tuple[str, str, str], str] = LRUCache(cached_lines)
        self._cache_lock = threading.Lock()
        chains = (backends, *self._orders.values())
        self._backends = {backend.name: backend for chain in chains for backend in chain}

    def translate_message(self, text: str, source: str, target: str) -> str | None:
        """The whole message with its line breaks, or None; never a part of it."""
        lines = [line[2] for line in _LINE.finditer(text)]
        translations = self._translate(lines, source, target, is_public=False)
        is_complete = translations.keys() == set(lines)
        metrics.TEXTS.labels("message", "translated" if is_complete else "untranslated").inc()
        if not is_complete:
            return None
        return _LINE.sub(lambda line: line[1] + translations[line[2]], text)

    def translate_guide(self, lines: Sequence[str], source: str, target: str) -> list[str | None]:
        pair = languages.slug(source), languages.slug(target)
        with self._cache_lock:
            cached = {line: text for line in lines if (text := self._cache.get((line, *pair)))}
        missing = [line for line in lines if line not in cached]
        fresh = self._translate(missing, source, target, is_public=True)
        with self._cache_lock:
            self._cache.update({(line, *pair): text for line, text in fresh.items()})
        for line in lines:
            result = "translated" if line in fresh else "untranslated"
            metrics.TEXTS.labels("guide", "cached" if line in cached else result).inc()
        return [cached.get(line, fresh.get(line)) for line in lines]

    def obstacles(self) -> dict[str, str | None]:
        """For each back end, why it cannot serve, or None. Asks nobody and does not wait."""
        return {name: backend.obstacle() for name, backend in self._backends.items()}

    def probe(self) -> dict[str, str | None]:
        """The obstacles after each back end was given one fixed sentence to translate."""
        for backend in self._backends.values():
            _ask(backend, [_PROBE], "en", languages.GERMAN, self._timeout_seconds)
        return self.obstacles()

    def notice(self) -> str | None:
        """What to tell the operator while no back end can serve."""
        obstacles = self.obstacles().values()
        if None in obstacles:
            return None
        causes = " ".join(filter(None, obstacles)) or "It is switched off in OMOS_TRANSLATORS."
        return f"No machine translation, so answers are quoted in the guide's languages. {causes}"

    def _translate(
        self, lines: Sequence[str], source: str, target: str, *, is_public: bool
    ) -> dict[str, str]:
        """Translations by line; those that no back end managed are left out."""
        source, target = languages.slug(source), languages.slug(target)
        if languages.base(source) == languages.base(target):
            return {line: line for line in lines}
        shielded = {line: shield(line, source, target) for line in lines}
        wordless = (line for line in shielded if not shielded[line].has_words)
        done = {line: with_readable_digits(line, target) for line in wordless}
        seconds_left = deadlines.seconds_left(_CHAIN_TIMEOUTS * self._timeout_seconds)
        for backend in self._order(source, target):
            if backend.name in self.restrictions and not is_public:
                continue
            pending = {line: each for line, each in shielded.items() if line not in done}
            if not pending or seconds_left < min(self._timeout_seconds / 2, _FEWEST_SECONDS):
                break
            texts = [each.text for each in pending.values()]
            late = self._keeper(backend, pending, source, target) if is_public else None
            seconds = min(self._seconds(texts), seconds_left)
            started = time.monotonic()
            replies = _ask(backend, texts, source, target, seconds, late)
            seconds_left -= time.monotonic() - started
            for line, reply in zip(pending, replies, strict=False):
                if translation := _accepted(backend, shielded[line], reply, source, target):
                    done[line] = translation
        return done

    def _keeper(
        self, backend: TranslationBackend, pending: Mapping[str, Shielded], source: str, target: str
    ) -> KeepLate:
        """Too late for this asker, a line is still in time for the next."""

        def keep(text: str, reply: str) -> None:
            for line, shielded in pending.items():
                if shielded.text == text and (
                    translation := _accepted(backend, shielded, reply, source, target)
                ):
                    with self._cache_lock:
                        # What another back end has given meanwhile has been shown, and stays.
                        self._cache.setdefault((line, source, target), translation)

        return keep

    def _order(self, source: str, target: str) -> Sequence[TranslationBackend]:
        named = (self._orders.get(languages.base(code)) for code in (target, source))
        return next((order for order in named if order is not None), self._default_order)

    def _seconds(self, texts: list[str]) -> float:
        timeouts = min(1 + sum(map(len, texts)) / _CHARACTERS_PER_TIMEOUT, _MOST_TIMEOUTS)
        return timeouts * self._timeout_seconds


def _ask(
    backend: TranslationBackend,
    texts: list[str],
    source: str,
    target: str,
    seconds: float,
    late: KeepLate | None = None,
) -> list[str]:
    """One reply a text, or none at all."""
    try:
        if backend.supports(source, target):
            return backend.translate(texts, source, target, seconds, late)
    except RemoteError:
        pass  # Counted and logged where the back end is rested.
    except Exception as error:
        # A library's surprise must not cost the answer, and its message may quote the text.
        _log.error("The translator %s failed with %s.", backend.name, type(error).__name__)
        metrics.ERRORS.labels(backend.name, Fault.BROKEN).inc()
    return []


def _accepted(
    backend: TranslationBackend, shielded: Shielded, reply: object, source: str, target: str
) -> str | None:
    # A server's JSON can hold anything, such as NULs and lone surrogates that no database takes.
    text = re.sub(r"[\s\0\ud800-\udfff]+", " ", reply) if isinstance(reply, str) else ""
    if flaw := find_flaw(shielded, text, source, target):
        metrics.ERRORS.labels(backend.name, flaw).inc()
        return None
    if target == "sr-latn":
        text = serbian_in_latin(PLACEHOLDER.sub(r"X\1", text))
    return with_readable_digits(shielded.restore(text), target)
