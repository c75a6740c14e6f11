"""Template filters that word times and languages in the interface's language."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_date, format_datetime, format_time, format_timedelta
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from omos.chat.quotations import by_heading, tappable_links, untranslated
from omos.gateway.inbox.letter_pages import letter_pages, with_marks
from omos.guide.audiences import status_title, statuses
from omos.language import languages
from omos.language.detection import message_language
from omos.needs.catalogue import catalogue
from omos.regions.region_settings import TIME_ZONE
from omos.store.conversations import Message

# German offices write the day first and count 24 hours, in English too.
_LOCALES = {"de": "de_DE", "en": "en_GB"}
# Groups of digits, with the end of a Latin word before them if there is one.
_FIGURES = re.compile(r"([A-Za-zÀ-ÿ][.:]? ?)?(?<!\d)\+?\d+(?:(?:[:.,]|[ /()–-]{1,3})\d+)+")
# Enough to tell a language by, and a long history stays quick.
_TELLING_CHARACTERS = 400


def language_name(code: str, interface_language: str) -> str:
    names = Locale(interface_language).languages
    base = languages.base(code)
    name = str(names.get(languages.unicode_code(code), base))
    return name if code == base else f"{name} ({code})"


def language_options(codes: Iterable[str], interface_language: str) -> list[tuple[str, str]]:
    """Codes and names, in the order of the names."""
    options = [(code, language_name(code, interface_language)) for code in codes]
    return sorted(options, key=lambda option: (option[1], option[0]))


@pass_context
def _language_name(context: Context, code: str) -> str:
    return language_name(code, context["language"])


def need_title(need_id: str | None, language: str, own_titles: Mapping[str, str]) -> str:
    """Empty for none, and for one that has left the catalogue."""
    if need := catalogue().get(need_id or ""):
        return need.title(language)
    return own_titles.get(need_id or "", "")


@pass_context
def _need_title(context: Context, need_id: str | None) -> str:
    return need_title(need_id, context["language"], context.get("own_titles", {}))


def _status_options(language: str) -> list[tuple[str, str]]:
    return [(status, status_title(status, language)) for status in statuses()]


@pass_context
def _need_groups(context: Context, names: Mapping[str, str]) -> list[tuple[str, dict[str, str]]]:
    """Under the name of each of the catalogue's topics, its needs' titles by id."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for need in catalogue().values():
        groups[names.get(need.topic, need.topic)][need.id] = need.title(context["language"])
    return sorted(groups.items())


def _written_in(message: Message) -> str:
    """A message's own `language` is that of its reply, which may be the interface's."""
    return message_language(message.text[:_TELLING_CHARACTERS], message.language)


@pass_context
def _clock(context: Context, moment: datetime) -> str:
    return format_time(moment, "short", ZoneInfo(TIME_ZONE), _LOCALES[context["language"]])


@pass_context
def _moment(context: Context, moment: datetime) -> str:
    locale = _LOCALES[context["language"]]
    return format_datetime(moment, "short", ZoneInfo(TIME_ZONE), locale)


@pass_context
def _day(context: Context, day: date, length: str = "long") -> str:
    return format_date(day, length, _LOCALES[context["language"]])


@pass_context
def _duration(context: Context, seconds: float) -> str:
    locale = _LOCALES[context["language"]]
    # The threshold keeps "90 min" from being rounded to "2 hours".
    return format_timedelta(
        int(max(seconds, 60)), "minute", threshold=2, format="short", locale=locale
    )


def _direction(code: str) -> str:
    return "rtl" if languages.is_right_to_left(code) else "ltr"


def _figures_in_order(text: str, language: str) -> str:
    """Right-to-left text would show the groups of a phone number from last to first."""
    if not languages.is_right_to_left(language):
        return text
    parts, position = [], 0
    # After a Latin word they keep their order already, and must stay beside it.
    for match in (match for match in _FIGURES.finditer(text) if not match[1]):
        parts += [text[position : match.start()], Markup('<bdi dir="ltr">%s</bdi>') % match[0]]
        position = match.end()
    return Markup().join([*parts, text[position:]])


def _with_marks(text: str, language: str, sentences: Iterable[str | None], label: str) -> Markup:
    return with_marks(text, sentences, label, lambda piece: _figures_in_order(piece, language))


FILTERS: dict[str, Callable[..., object]] = {
    "by_heading": by_heading,
    "clock": _clock,
    "day": _day,
    "direction": _direction,
    "duration": _duration,
    "figures_in_order": _figures_in_order,
    "language_name": _language_name,
    "letter_pages": letter_pages,
    "moment": _moment,
    "need_title": _need_title,
    "need_groups": _need_groups,
    "status_options": _status_options,
    "tappable_links": tappable_links,
    "untranslated": untranslated,
    "with_marks": _with_marks,
    "written_in": _written_in,
}
