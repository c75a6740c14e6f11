"""Germany's public holidays, which differ by state."""

from datetime import date
from functools import cache
from typing import Annotated

from holidays import CATHOLIC, PUBLIC, country_holidays
from pydantic import AfterValidator

STATES = {
    "BW": "Baden-Württemberg",
    "BY": "Bayern",
    # The one town with a holiday of its own.
    "Augsburg": "Bayern (Stadt Augsburg)",
    "BE": "Berlin",
    "BB": "Brandenburg",
    "HB": "Bremen",
    "HH": "Hamburg",
    "HE": "Hessen",
    "MV": "Mecklenburg-Vorpommern",
    "NI": "Niedersachsen",
    "NW": "Nordrhein-Westfalen",
    "RP": "Rheinland-Pfalz",
    "SL": "Saarland",
    "SN": "Sachsen",
    "ST": "Sachsen-Anhalt",
    "SH": "Schleswig-Holstein",
    "TH": "Thüringen",
}


def _state_code(text: str) -> str:
    for code, name in STATES.items():
        if text.casefold() in {code.casefold(), name.casefold()}:
            return code
    raise ValueError("no such state")


State = Annotated[str, AfterValidator(_state_code)]


def is_holiday(day: date, state: str | None) -> bool | None:
    """None where it is one in only a part of the state or, with no state, of the country."""
    if day in _holidays(day.year, state, PUBLIC):
        return True
    states = [state] if state else STATES
    kept = (_holidays(day.year, each, kind) for each in states for kind in (PUBLIC, CATHOLIC))
    return None if any(day in days for days in kept) else False


@cache
def _holidays(year: int, state: str | None, category: str) -> frozenset[date]:
    return frozenset(country_holidays("DE", subdiv=state, years=year, categories=(category,)))
