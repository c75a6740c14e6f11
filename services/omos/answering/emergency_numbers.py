"""Germany's emergency numbers, and which of them help in which danger."""

from omos.catalogues import catalogue
from omos.domain import Danger, EmergencyNumber, RegionRules

# By service: the national number and its label.
_NATIONAL = {
    "police": ("110", "Police"),
    "ambulance": ("112", "Ambulance and fire brigade"),
    "doctor": ("116 117", "Doctor on call, if no life is at risk"),
    "women": ("116 016", "Helpline for women facing violence"),
    "men": ("0800 123 99 00", "Helpline for men facing violence"),
    "crisis": ("0800 111 0 111", "Someone to talk to in a crisis, day and night"),
    "youth": ("116 111", "Helpline for children and young people"),
}
SERVICES = tuple(_NATIONAL)

_ALWAYS_FIRST = ("police", "ambulance")
_HELPLINES = {
    Danger.VIOLENCE: ("women", "men", "youth"),
    Danger.SUICIDE: ("crisis", "youth"),
    Danger.MEDICAL: ("doctor",),
    Danger.FIRE: (),
}


def emergency_numbers(
    language: str, rules: RegionRules, danger: Danger | None = None
) -> tuple[EmergencyNumber, ...]:
    """Police and ambulance, then the helplines for this danger, or all of them for None."""
    texts = catalogue("notices", language)
    services = SERVICES if danger is None else _ALWAYS_FIRST + _HELPLINES[danger]
    numbers = []
    for service in services:
        national, label = _NATIONAL[service]
        number = rules.emergency_numbers.get(service) or national
        numbers.append(EmergencyNumber(service=service, number=number, label=texts.gettext(label)))
    return tuple(numbers)
