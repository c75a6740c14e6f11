"""Tells addresses, phone numbers, links and opening hours from prose."""

import re

from omos.guide.parser.blocks import Row
from omos.language.sentences import ends_sentence

_ICON = re.compile(r"(?<![a-z])(?:call|phone|fax|e?mail|envelope|www|pin|maps|clock)(?![a-z])")
_DAY = (
    r"(?:(?:Mon|Diens|Donners|Frei|Sams|Sonn)tags?|Mittwochs?|Mo|Di|Mi|Do|Fr|Sa"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|Mon|Tue|Wed|Thu|Fri)"
)
_DETAIL = re.compile(
    r"^(?i:tel(?:efon|ephone)?|phone|fax|mobile?|handy|e-?mail|adresse|anschrift|address"
    r"|web(?:se?ite)?|öffnungszeiten|sprechzeiten|opening (?:hours|times))\.? ?(?::.|[+(\d])"
    r"|^[+(]?[04][\d ()/–-]{6,}$"
    r"|^(?:\S+@\S+|(?:https?://|www\.)\S+)$"
    r"|(?:^|, )\d{5} [A-ZÄÖÜ][^\d,]*$"
    r"|^[^\d,]{0,40}(?i:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee) \d+ ?[a-z]?(?:$|,)"
    rf"|^{_DAY}\b.{{0,40}}\d"
)
_DAYS = re.compile(rf"{_DAY}\.?(?:(?: ?[-–,+&/] ?| (?:und|bis|and|to) ){_DAY}\.?)* ?:?")
_TIME = r"\d{1,2}(?:[:.]\d\d)?"
_HOURS = re.compile(
    rf"(?:von |from )?{_TIME}(?: Uhr| ?[ap]\.?m\.?)? ?(?:[-–]|bis|to) ?{_TIME} ?(?:Uhr|[ap]\.?m)"
    r"|\d\d?:\d\d ?[-–] ?\d\d?:\d\d"
)
_PROSE_WORDS = 6
_MAX_DETAIL_CHARACTERS = 300


def is_prose(text: str) -> bool:
    # "Mo. bis Fr. 8 a.m. - 4 p.m." ends in a full stop too, but has few real words.
    words = [word for word in text.split() if len(word) > 2 and word.rstrip(".,!?").isalpha()]
    return ends_sentence(text) and len(words) >= _PROSE_WORDS


def is_contact_detail(row: Row) -> bool:
    """Editors also put the pin icon before tips, so an icon does not settle it."""
    if len(row.text) > _MAX_DETAIL_CHARACTERS or is_prose(row.text):
        return False
    return bool(_ICON.search(row.icon) or _DETAIL.search(row.text))


def is_day(text: str) -> bool:
    """Whether the text only names days of the week."""
    return bool(_DAYS.fullmatch(text))


def is_opening_time(text: str) -> bool:
    """Days or hours on a row of their own."""
    return is_day(text) or (bool(_HOURS.match(text)) and not is_prose(text))
