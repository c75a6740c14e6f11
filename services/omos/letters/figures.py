"""How letters write dates, times, sums and periods, in German and English."""

import re
from datetime import date

_MONTHS = (
    "januar|january|jänner|jan", "februar|february|feb", "märz|maerz|marz|march|mär|mrz|mar",
    "april|apr", "mai|may", "juni|june|jun", "juli|july|jul", "august|aug", "september|sept|sep",
    "oktober|october|okt|oct", "november|nov", "dezember|december|dez|dec",
)  # fmt: skip
_WEEKDAYS = (
    "montag|monday", "dienstag|tuesday", "mittwoch|wednesday", "donnerstag|thursday",
    "freitag|friday", "samstag|sonnabend|saturday", "sonntag|sunday",
)  # fmt: skip
MONTH = f"(?:{'|'.join(_MONTHS)})"
WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
NUMBER_WORD = (
    "(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|vierzehn|zwanzig|dreißig|sechzig"
    "|two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|twenty|thirty|sixty)"
)
UNIT = (
    r"(?:(?:kalender|werk|arbeits|bankarbeits)?tag(?:en?|es)?|wochen?"
    r"|(?:kalender)?monat(?:en?|e?s)?"
    r"|jahr(?:en?|es)?|stunden?|(?:working |business |calendar )?days?|weeks?|months?"
    r"|years?|hours?)\b"
)
CURRENCY = r"(?:€|£|\$(?! \d)|\beuros?\b|\beur\b|(?<=\d)eur\b|\bchf\b|\busd\b|\bgbp\b)"

# A misread digit must not keep a date from being one.
_DIGITS = r"(?=[OoIlSB]{0,3}\d)[\dOoIlSB]"
_DAY = r"[0-3]?\d"
DATE = (
    rf"(?<![\w/])(?<!\d\.)(?:{_DIGITS}{{1,2}}[.,] ?{_DIGITS}{{1,2}}[.,] ?{_DIGITS}{{2,4}}(?![\d/])"
    rf"|{_DAY}\.[01]?\d\.(?!\d)|{_DAY}/{_DAY}/(?:20)?\d\d\b|20\d\d-[01]\d-[0-3]\d"
    rf"|\d\d?(?:[.,]|st|nd|rd|th)? ?(?:of )?{MONTH}\b\.?(?:,? \d{{4}})?"
    rf"|{MONTH}\.? {_DAY}(?:st|nd|rd|th)?\b(?:,? \d{{4}})?)"
)
TIME = r"(?:\b[0-2]?\d(?:[:.][0-5]\d)? ?(?:uhr\b|[ap]\.?m\b|o'clock)|\b[0-2]?\d:[0-5]\d\b)"
SUM = (
    rf"(?:(?:\d[\d.,OoIlSB]*[-–—]{{0,2}}|\b(?:{NUMBER_WORD}|\w*(?:zig|hundert"
    rf"|tausend))) ?{CURRENCY}"
    rf"|{CURRENCY}:? ?-?\d|(?<![\d.,])\d{{1,3}}(?:\.\d{{3}})*,\d\d(?![\d.,]?\d| ?(?:%|m"
    r"|qm|kwh|uhr|st)))"
)

_DATE = re.compile(DATE, re.IGNORECASE)
_NAMED_DAY = re.compile(rf"({WEEKDAY}),? (?:de[mn] |the )?({DATE})", re.IGNORECASE)
_AMOUNT = re.compile(rf"(\S*\d\S*?) ?{CURRENCY}|{CURRENCY} ?(\d\S*\d)", re.IGNORECASE)
_WELL_FORMED_AMOUNT = re.compile(
    r"[(+–-]?(?:0|[1-9]\d{0,2}(?:[.,]\d{3})*|[1-9]\d+(?=[.,]))(?:[.,](?:\d\d|[-–—]+))?"
)
# What looks like a date or a time, and may be none that exists.
_DATE_LIKE = re.compile(r"(?<![\w/.-])\d+[.,]+\d+[.,]+\d{2,}(?![\w/-]|[.,]\d)")
_WITH_YEAR = re.compile(r"\d\d?\. ?\d\d?\. ?(?:19|20)?\d\d")
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d)?")
_GARBLED = re.compile(
    # A month or a day that is none, and a sum with something else than its currency.
    rf"\b\d\d?[.,] (?!(?i:{MONTH}\b|quartal|halbjahr|semester))"
    rf"[^\W\d]{{3,9}}(?= (?:19|20)\d\d\b)"
    rf"|(?<!\S)(?:\d\d?,|(?=\S*[^\d.\s])[\dOoIlSB|!\]]{{1,2}}\.) (?i:{MONTH})\b"
    # A date or a sum that has lost a digit or a point.
    r"|(?<!\S)(?:\d\d? )?[.,]\d\d\S*|\b(?:\d{3,4}[.,]|\d\d?[.,]\d\d?|\d\d? \d\d[.,])20\d\d\b"
    r"|(?<!\S)\d\d? \d{1,3},\d\d\b"
    r"|\d,\d\d [(<&CEeé£][.,]?(?!\S)"
)
_CLOCK = re.compile(r"\b(\d+)(?:[:.](\d+))? ?Uhr")


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def day_of(text: str) -> date | None:
    """The day that a date with a year names, if there is such a day."""
    numbers = list(map(int, re.findall(r"\d+", text)))
    if named := re.search(MONTH, text, re.IGNORECASE):
        numbers.insert(1, _position(named[0], _MONTHS) + 1)
    if len(numbers) != 3:
        return None
    day, month, year = reversed(numbers) if numbers[0] > 1000 else numbers
    try:
        return date(year + 2000 * (year < 100), month, day)
    except (ValueError, OverflowError):
        return None


def implausible(text: str, language: str) -> list[tuple[int, int]]:
    """The spans of the dates, times and sums that no office would have written."""
    spans = [each.span() for each in _DATE.finditer(text) if _is_impossible(each[0])]
    spans += _impossible_times(text)
    for each in _DATE_LIKE.finditer(text):
        if not (_WITH_YEAR.fullmatch(each[0]) or _THOUSANDS.fullmatch(each[0])):
            spans.append(each.span())
    for each in _NAMED_DAY.finditer(text):
        if (day := day_of(each[2])) and day.weekday() != _position(each[1], _WEEKDAYS):
            spans.append(each.span(2))
    for each in _AMOUNT.finditer(text):
        amount = each[1] or each[2]
        has_english_point = language == "de" and re.search(r"\.\d\d$|,\d{3}\b", amount)
        if has_english_point or not _WELL_FORMED_AMOUNT.fullmatch(amount):
            spans.append(each.span(1 if each[1] else 2))
    return spans + [each.span() for each in _GARBLED.finditer(text)]


def _impossible_times(text: str) -> list[tuple[int, int]]:
    spans = []
    for each in _CLOCK.finditer(text):
        if int(each[1]) > 24 or not re.fullmatch(r"[0-5]\d", each[2] or "00"):
            spans.append((each.start(), each.end(2 if each[2] else 1)))
    return spans


def _is_impossible(text: str) -> bool:
    has_month_name = re.search(MONTH, text, re.IGNORECASE)
    if not has_month_name and re.search(r"[^\d./ -]", text):
        return True
    if "/" in text:  # The month may come first.
        return False
    has_year = len(re.findall(r"\d+", text)) == (2 if has_month_name else 3)
    day = day_of(text if has_year else f"{text} 2000")
    return day is None or not 1900 < day.year < 2100


def _position(name: str, names: tuple[str, ...]) -> int:
    return next(i for i, each in enumerate(names) if re.fullmatch(each, name, re.IGNORECASE))
