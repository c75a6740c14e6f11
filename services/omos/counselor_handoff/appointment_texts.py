"""An appointment as plain text and as a calendar file. No translator sees its time or place."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date

from omos.language import languages
from omos.language.catalogues import SOURCE_LANGUAGE, catalogue, catalogue_languages
from omos.regions.region_settings import TIME_ZONE

_DOMAIN = "appointments"


@dataclass(frozen=True, slots=True, kw_only=True)
class Meeting:
    """The table of appointments explains the fields."""

    starts_at: datetime
    ends_at: datetime
    place: str
    bring: str = ""
    bring_original: str | None = None


def proposal_text(meeting: Meeting, language: str, replaced: Meeting | None = None) -> str:
    _ = catalogue(_DOMAIN, language).gettext
    lines = [
        replaced and cancellation_text(replaced, language),
        _("We propose an appointment in person."),
        _("When: {time}").format(time=_when(meeting, language)),
        _("Where: {place}").format(place=_left_to_right(meeting.place, language)),
        _bring(meeting, language),
        _("Please tell us whether you can come."),
    ]
    return "\n".join(line for line in lines if line)


def cancellation_text(meeting: Meeting, language: str) -> str:
    _ = catalogue(_DOMAIN, language).gettext
    return _("This appointment is cancelled: {time}").format(time=_when(meeting, language))


def calendar_file(
    meeting: Meeting, language: str, *, uid: str, moment: datetime, cancelled: bool
) -> bytes:
    from icalendar import Calendar, Event

    _ = catalogue(_DOMAIN, language).gettext
    zone = ZoneInfo(TIME_ZONE)
    event = Event()
    event.add("uid", uid)
    event.add("dtstamp", moment.astimezone(UTC))
    event.add("dtstart", meeting.starts_at.astimezone(zone))
    event.add("dtend", meeting.ends_at.astimezone(zone))
    # Says nothing of counseling: calendars are shared, and shown on locked screens.
    event.add("summary", _("Appointment"))
    event.add("location", meeting.place)
    if meeting.bring:
        event.add("description", _bring(meeting, language))
    event.add("class", "PRIVATE")
    # A calendar replaces its copy only with a higher number.
    event.add("sequence", int(cancelled))
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    calendar = Calendar()
    calendar.add("prodid", "-//OMoS//Appointments//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    calendar.add_missing_timezones(
        first_date=meeting.starts_at.date().replace(month=1, day=1),
        last_date=meeting.ends_at.date().replace(year=meeting.ends_at.year + 1, month=1, day=1),
    )
    return bytes(calendar.to_ical())


def _bring(meeting: Meeting, language: str) -> str:
    _ = catalogue(_DOMAIN, language).gettext
    return meeting.bring and _("Please bring: {things}").format(things=meeting.bring)


def _when(meeting: Meeting, language: str) -> str:
    zone = ZoneInfo(TIME_ZONE)
    start, end = meeting.starts_at.astimezone(zone), meeting.ends_at.astimezone(zone)
    locale = wording_language(language)
    # The date in digits too, as German offices write it: month names differ within one language.
    day = f"{format_date(start, 'full', locale)} ({start:%d.%m.%Y})"
    return f"{day}, {_left_to_right(f'{start:%H:%M}–{end:%H:%M}', language)}"


def wording_language(language: str) -> str:
    """The language in which a reader of this one gets the texts."""
    base = languages.base(language)
    return base if base in catalogue_languages(_DOMAIN) else SOURCE_LANGUAGE


def _left_to_right(text: str, language: str) -> str:
    """Right-to-left text would otherwise turn 10:00–10:30 around."""
    if languages.is_right_to_left(language):
        return f"\N{LEFT-TO-RIGHT ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text
