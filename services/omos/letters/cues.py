"""The wordings by which a sentence sets a deadline, names an appointment or puts much at stake."""

import re
from datetime import date

from omos.letters.figures import DATE, MONTH, NUMBER_WORD, SUM, TIME, UNIT, WEEKDAY, day_of
from omos.letters.letter import MarkKind


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_COUNT = rf"(?:\d+|ein(?:e[mnrs]?)?|{NUMBER_WORD}|one|a)"
_PERIOD = rf"\b{_COUNT}\)? (?:\S+ )?{UNIT}"
_DAY = (
    rf"(?:{DATE}|{WEEKDAY}|(?:ende|mitte|anfang|end of) (?:\S+ )?(?:{MONTH}\b|\w*{UNIT})"
    rf"|\w+ende\b|{MONTH} 20\d\d|\d\d?\. (?:eines|des|jede[ns]|\w*tag)|\w+ten (?:werk)?tag"
    rf"|(?:ersten|\d\d?(?:st|nd|rd|th)) (?:eines|des|of)|morgen\b|ablauf)"
)
_DEADLINE = _any(
    rf"\b(?:innerhalb|binnen|within|in den (?:nächsten|kommenden)"
    rf"|in the next) (?:\S+ ){{0,5}}{UNIT}",
    rf"\b(?:bis|vor|by|until|before|till) (?:(?!vom )\S+ ){{0,3}}{_DAY}",
    rf"{_PERIOD} (?:\S+ )?(?:nach|vor|vorher|ab|zeit|after|before|from|to|of (?:the|this|rec))\b",
    rf"\b(?:nach ablauf|after) (?:\S+ ){{0,2}}{_PERIOD}",
    r"\b(?:spätestens|unverzüglich|umgehend|sofort\b|schnellstmöglich|postwendend|baldmöglichst)",
    r"\bso (?:schnell|bald) wie möglich|\b(?:no|not) later than|\bat the latest|\bimmediately",
    r"\bwithout delay|\bas soon as possible|\bfristlos",
    r"frist\w* (?:\S+ ){0,4}(?:beginnt|endet|läuft|beträgt|gewahrt)",
)
_SOME_TIME = _any(_DAY, _PERIOD, r"\b\w+(?:wöchig|monatig|tägig)|(?:wochen|monats)frist")
# With a day or a period, these make a deadline.
_LIMIT = _any(
    r"frist|fällig|zahlbar|zahlungs(?:ziel|termin)|stichtag|schluss\b|abgabe|\bende[nt]\b|\bablauf",
    r"\bläuft\b|\blaufen\b|erlischt|verfällt|entfällt|gültig|kündig|räum(?:en|ung)|eingestellt",
    r"gesperrt|abgebucht|\bbuchen\b|eingezogen|\bdue\b|deadline|expire|\bends?\b|valid|terminat",
)
_MEETING = _any(
    r"termin(?!at)|\b(?:ein|vor)?(?:ge)?lad(?:en?|ung)\b|erschein|vorspr[ae]ch|vorzusprechen",
    r"\bkommen\b|\bstatt\b|stattfinde|verhandlung|anhörung|gespräch|untersuchung|elternabend",
    r"\bbeginn|prüfung\b|besichtigung|appointment|interview|hearing|meeting|attend|invite"
    r"|\bstarts?\b",
)
_DATE = _any(DATE)
_TIME = _any(TIME)
_SUM = _any(SUM)
_ONE_WEEKDAY = _any(rf"\b(?:am|on) (?:\w+ )?{WEEKDAY}\b")
# These name another paper, a birthday or a beginning long past.
_REFERENCE = _any(
    rf"\b(?:vom|seit(?: dem)?|geb\.?(?: am)?|geboren(?: am)?|geburtsdatum|datum|stand|dated?|since"
    rf"|born(?: on)?|letter of):? {DATE}(?! (?:bis|um)\b)",
)
_PAST = _any(
    r"\b(?:wurden?|war(?:en)?|hatten?|was|were)\b",
    r"\b(?:hat|haben?)\b(?!.* zu \w+n\b).*(?:[^n]|\bge\w+|erhalten)\.$",
)
_OPENING_HOURS = _any(r"(?:öffnungs|sprech|service|geschäfts)zeit|erreich|(?:opening|office) hours")

_GRAVE = _any(
    # Instructions on appeal.
    r"rechts(?:behelfs?|mittel)-? ?bel|\bihre rechte\b.{0,80}widerspruch",
    r"\b(?:widerspruch|einspruch|klage|beschwerde|berufung)\b[^!?]{0,200}"
    r"\b(?:erh[eo]ben|ein(?:zu)?legen|eingelegt|zulässig|statthaft)",
    r"gegen (?:diese[nms]?|den|die|das) \w*(?:bescheid|entscheidung|beschluss|urteil"
    r"|verfügung|befehl)",
    r"\b(?:right (?:of|to)|may|can|lodge an?|file an?) (?:appeal|objection)|legal remed",
    # Deportation.
    r"(?<!aussetzung der )abschiebung(?!sverbot)|abgeschoben|abzuschieben"
    r"|ausreise(?:aufford|frist)",
    r"\bausweisung|ausreisepflichtig|überstellung|(?:bundesgebiet"
    r"|deutschland)\b.{0,120}\bzu verlassen",
    r"\bdeport(?:ation|ed)|removal (?:order|from)|(?:must|to) leave (?:germany"
    r"|the (?:country|fed))",
    # The loss of a home or a job.
    r"\b(?:zwangs)?räumung|\b(?:wohnung|unterkunft|zimmer)\b.{0,120}\b(?:räumen|geräumt)",
    r"\bräumen sie (?:bitte )?(?:die|das|ihre?) (?:wohnung|unterkunft|zimmer)",
    r"\bkündigen? (?:wir|ich)\b.{0,120}(?:miet|arbeits|ausbildungs|wohnung)",
    r"(?:miet|arbeits|ausbildungs)(?:verhältnis|vertrag)\b.{0,80}\bgekündigt",
    r"kündigung (?:des|ihres|ihrer|der) (?:miet|arbeits|ausbildungs|wohn)|eigenbedarf",
    r"\bevict|notice to (?:quit|vacate)|\bvacate\b|terminat\w+ (?:of )?(?:your"
    r"|the) (?:tenancy|lease|empl)",
)
_REJECTION = _any(
    r"ablehnung|abgelehnt|abzulehnen|\blehnen? (?:ich|wir)\b|\b(?:ich|wir) lehnen?\b|\bablehnen\b",
    r"\bversagt|versagungs|zurückgewiesen|abgewiesen|nicht (?:entsprochen|entsprechen"
    r"|stattge|zuerk)",
    r"\b(?:reject|refus)(?:ed|ion|al)\b|\bdenied\b|\bdeclined\b",
)
# "Otherwise your application may be rejected" rejects nothing.
_SUPPOSITION = _any(
    r"\b(?:sonst|ansonsten|ande(?:re|r)nfalls|falls|wenn|sollten?|könnte|otherwise|if|may|could)\b",
    r"\b(?:kann|können)\b(?!.*\b(?:nicht|leider)\b)|^ohne\b|\b(?:bei"
    r"|im falle?) (?:einer )?ablehnung",
)


def kinds_of(sentence: str, written_on: date | None) -> tuple[MarkKind, ...]:
    """`written_on` tells the days that are past from those to come."""
    ahead = _DATE.sub(
        lambda d: "" if _is_past(d[0], written_on) else d[0], _REFERENCE.sub("", sentence)
    )
    has_date, has_time = _DATE.search(ahead), _TIME.search(ahead)
    is_office_hours = not has_date and _OPENING_HOURS.search(sentence)
    is_deadline = bool(
        (_DEADLINE.search(ahead) and not _is_weekly(ahead))
        or (_LIMIT.search(ahead) and _SOME_TIME.search(ahead))
    )
    is_appointment = bool(
        (has_time and (has_date or _ONE_WEEKDAY.search(ahead)) and not is_deadline)
        or (_MEETING.search(ahead) and (has_time or (has_date and not is_deadline)))
    )
    is_appointment &= not is_office_hours and not (_is_weekly(ahead) and not has_date)
    # Any other day to come is better quoted than missed.
    is_deadline |= bool(has_date and not is_appointment and _is_to_come(ahead, written_on))
    found = {
        MarkKind.DEADLINE: is_deadline,
        MarkKind.APPOINTMENT: is_appointment,
        MarkKind.SUM: bool(_SUM.search(sentence)),
    }
    return tuple(kind for kind, applies in found.items() if applies)


def is_grave(sentence: str) -> bool:
    """A rejection, deportation, the loss of a home or a job, or instructions on appeal."""
    is_rejection = _REJECTION.search(sentence) and not _SUPPOSITION.search(sentence)
    return bool(is_rejection or _GRAVE.search(sentence))


def _is_past(text: str, written_on: date | None) -> bool:
    day = day_of(text)
    return bool(day and written_on and day <= written_on)


def _is_weekly(sentence: str) -> bool:
    hours = re.search(rf"{WEEKDAY}s? (?:bis|to|until|-|–) {WEEKDAY}", sentence, re.IGNORECASE)
    return bool(hours and not _DATE.search(sentence))


def _is_to_come(sentence: str, written_on: date | None) -> bool:
    is_prose = len(sentence.split()) > 4
    return is_prose and (written_on is not None or not _PAST.search(sentence))
