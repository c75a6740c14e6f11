"""The wordings by which a sentence sets a deadline, or names an appointment or a sum."""

import re
from datetime import date

from omos.letters.figures import DATE, MONTH, NUMBER_WORD, SUM, TIME, UNIT, WEEKDAY, any_of, day_of
from omos.store.readings import MarkKind

_COUNT = rf"(?:\d+|ein(?:e[mnrs]?)?|{NUMBER_WORD}|one|a)"
_PERIOD = rf"\b{_COUNT}\)? (?:\S+ )?{UNIT}"
_DAY = (
    rf"(?:{DATE}|{WEEKDAY}|(?:ende|mitte|anfang|end of) (?:\S+ )?(?:{MONTH}\b|\w*{UNIT})"
    rf"|\w+ende\b|{MONTH} 20\d\d|\d\d?\. (?:eines|des|jede[ns]|\w*tag)|\w+ten (?:werk)?tag"
    rf"|(?:ersten|\d\d?(?:st|nd|rd|th)) (?:eines|des|of)|morgen\b|ablauf)"
)
_DEADLINE = any_of(
    rf"\b(?:innerhalb|binnen|within|im laufe) (?:\S+ ){{0,5}}{UNIT}",
    rf"\b(?:nächsten?|kommenden?|noch (?:in )?diese[mnr]?|next) (?:\S+ )?{UNIT}",
    rf"\b(?:bleiben|verbleiben|länger als|you have) (?:\S+ )?{_PERIOD}",
    rf"\b(?:bis|vor|by|until|before|till) (?:(?!vom )\S+ ){{0,3}}{_DAY}",
    rf"{_PERIOD} (?:\S+ )?(?:nach|vor|vorher|ab|zeit|after|before|from|to|of (?:the|this|rec))\b",
    r"\b(?:spätestens|unverzüglich|umgehend|sofort\b|schnellstmöglich|postwendend|baldmöglichst)",
    r"\bso (?:schnell|bald) wie möglich|\b(?:no|not) later than|\bat the latest|\bimmediately",
    r"\bwithout delay|\bas soon as possible|\bnoch heute|\bzeitnah",
    r"frist\w* (?:\S+ ){0,4}(?:beginnt|endet|läuft|beträgt|gewahrt)",
)
# Also how a letter tells of what has been.
_AFTER_A_PERIOD = any_of(rf"\b(?:nach|after|in) (?:ablauf \S+ |etwa |ca\. )?{_PERIOD}")
_EMERGENCY = any_of(r"notfall|notruf|\b11[02]\b|emergency")
_SOME_TIME = any_of(_DAY, _PERIOD, r"\b\w+(?:wöchig|monatig|tägig)|(?:wochen|monats)frist")
# With a day or a period, these make a deadline.
_LIMIT = any_of(
    r"frist|fällig|zahlbar|stichtag|schluss\b|abgabe|\bende[nt]\b|\bablauf",
    r"zahlungsziel|(?:zahlungs|vorlage|rückgabe|einsende|einreichungs|antwort)termin",
    r"\bläuft\b|\blaufen\b|erlischt|verfällt|entfällt|gültig|kündig|räum(?:en|ung)|eingestellt",
    r"gesperrt|abgebucht|\bbuchen\b|eingezogen|\bdue\b|deadline|expire|\bends?\b|valid|terminat",
)
_MEETING = any_of(
    r"termin(?!at)|\b(?:ein|vor)?(?:ge)?lad(?:en?|ung)\b|erschein|vorspr[ae]ch|vorzusprechen",
    r"\bkommen\b|\bstatt\b|stattfinde|verhandlung|anhörung|gespräch|untersuchung|elternabend",
    r"\bbeginn|prüfung\b|besichtigung|appointment|interview|hearing|meeting|attend|invite"
    r"|\bstarts?\b",
)
_DATE = any_of(DATE)
_TIME = any_of(TIME)
_SUM = any_of(SUM)
_ONE_WEEKDAY = any_of(rf"\b(?:am|on) (?:\w+ )?{WEEKDAY}\b")
# These name another paper, a birthday or a beginning long past.
_REFERENCE = any_of(
    rf"\b(?:vom|seit(?: dem)?|geb\.?(?: am)?|geboren(?: am)?|geburtsdatum|datum|stand|dated?|since"
    rf"|born(?: on)?|letter of):? {DATE}(?! (?:bis|um)\b)",
    r"\bfür d\w+ zeit(?:raum)? vo[nm] (?:\S+ ){1,3}bis (?:zum )?(?:\d\d?\. )?\S+",
)
_PAST = any_of(
    r"\b(?:wurden?|war(?:en)?|hatten?|was|were)\b",
    r"\b(?:hat|haben?)\b(?!.* zu \w+n\b).*(?:[^n]|\b(?:ab|auf|aus|teil)?ge\w+|erhalten)\.$",
)
_OPENING_HOURS = any_of(
    r"(?:öffnungs|sprech|service|geschäfts)zeit|erreich|vereinbarung|(?:opening|office) hours"
)


def kinds_of(sentence: str, written_on: date | None) -> tuple[MarkKind, ...]:
    """`written_on` tells the days that are past from those to come."""
    ahead = _DATE.sub(
        lambda d: "" if _is_past(d[0], written_on) else d[0], _REFERENCE.sub("", sentence)
    )
    has_date, has_time = _DATE.search(ahead), _TIME.search(ahead)
    is_office_hours = not has_date and _OPENING_HOURS.search(sentence)
    is_deadline = bool(
        (_DEADLINE.search(ahead) and not _is_weekly(ahead) and not _EMERGENCY.search(ahead))
        or (_LIMIT.search(ahead) and _SOME_TIME.search(ahead))
        or (_AFTER_A_PERIOD.search(ahead) and not _PAST.search(ahead))
    )
    is_appointment = bool(
        (has_time and (has_date or _ONE_WEEKDAY.search(ahead)) and not is_deadline)
        or (_MEETING.search(ahead) and (has_time or (has_date and not is_deadline)))
    )
    is_appointment &= not is_office_hours and not (_is_weekly(ahead) and not has_date)
    has_sum = bool(_SUM.search(sentence))
    # Any other day to come is better quoted than missed.
    if has_date and not (is_appointment or has_sum):
        is_deadline |= _is_to_come(ahead, written_on)
    found = {
        MarkKind.DEADLINE: is_deadline,
        MarkKind.APPOINTMENT: is_appointment,
        MarkKind.SUM: has_sum,
    }
    return tuple(kind for kind, applies in found.items() if applies)


def _is_past(text: str, written_on: date | None) -> bool:
    day = day_of(text)
    return bool(day and written_on and day <= written_on)


def _is_weekly(sentence: str) -> bool:
    hours = re.search(rf"{WEEKDAY}s? (?:bis|to|until|-|–) {WEEKDAY}", sentence, re.IGNORECASE)
    return bool(hours and not _DATE.search(sentence))


def _is_to_come(sentence: str, written_on: date | None) -> bool:
    is_prose = len(sentence.split()) > 4
    return is_prose and (written_on is not None or not _PAST.search(sentence))
