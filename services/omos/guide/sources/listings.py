"""Writes out the CMS's places and events, which arrive as fields, as pages with readable lines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from pydantic import AfterValidator, Field

from omos.domain import Line, LineKind, Page
from omos.guide.parser.blocks import clean
from omos.guide.parser.content import Content
from omos.guide.parser.links import typed_links
from omos.guide.sources.export import PageRecord, Record, Text, read_records, to_page
from omos.language.languages import GERMAN, base

_Value = Annotated[Text, AfterValidator(clean)]


@dataclass(frozen=True, slots=True)
class _Labels:
    address: str
    date: str
    hours: str
    phone: str
    email: str
    closed: str
    by_appointment: str
    temporarily_closed: str


_GERMAN_LABELS = _Labels(
    address="Adresse",
    date="Termin",
    hours="Öffnungszeiten",
    phone="Telefon",
    email="E-Mail",
    closed="geschlossen",
    by_appointment="nur mit Termin",
    temporarily_closed="vorübergehend geschlossen",
)
_ENGLISH_LABELS = _Labels(
    address="Address",
    date="Date",
    hours="Opening hours",
    phone="Phone",
    email="Email",
    closed="closed",
    by_appointment="by appointment only",
    temporarily_closed="temporarily closed",
)


class _Address(Record):
    name: _Value = ""
    address: _Value = ""
    postcode: _Value = ""
    town: _Value = ""


class _Slot(Record):
    start: _Value
    end: _Value


class _OpeningDay(Record):
    all_day: bool = Field(False, alias="allDay")
    closed: bool = False
    by_appointment: bool = Field(False, alias="appointmentOnly")
    slots: list[_Slot] | None = Field(None, alias="timeSlots")


class _Contact(Record):
    name: _Value = ""
    area_of_responsibility: _Value = ""
    email: _Value = ""
    phone_number: _Value = ""
    mobile_number: _Value = ""
    website: _Value = ""


class _PlaceRecord(PageRecord, _Contact):
    location: _Address | None = None
    # From Monday on.
    opening_hours: Annotated[list[_OpeningDay], Field(max_length=7)] | None = None
    temporarily_closed: bool | None = None
    appointment_url: _Value = ""
    contacts: list[_Contact] | None = None


class _Occurrence(Record):
    start: datetime
    end: datetime
    all_day: bool = False
    timezone: _Value = ""


class _EventRecord(PageRecord):
    event: _Occurrence
    location: _Address | None = None
    meeting_url: _Value = ""


def read_places(data: Any, source: str) -> list[Page]:
    """Each place's own text, followed by its address, opening hours and contacts."""
    pages = []
    for place in read_records(data, _PlaceRecord, source):
        page = to_page(place, source)
        labels = _labels(page.language)
        groups = [
            _address_lines(place.location, labels),
            _opening_lines(place, page.language),
            [f"{labels.date}: {place.appointment_url}"] if place.appointment_url else [],
            *(_contact_lines(contact, labels) for contact in (place, *(place.contacts or ()))),
        ]
        pages.append(_with_details(page, groups))
    return pages


def read_events(data: Any, source: str, today: date) -> list[Page]:
    """The events that are not over. Of a series, only the next date is kept."""
    series: dict[str, tuple[datetime, Page]] = {}
    for record in read_records(data, _EventRecord, source):
        start, end = (
            _local(record.event.start, record.event),
            _local(record.event.end, record.event),
        )
        name = record.path.partition("$")[0]
        if end.date() < today or (name in series and series[name][0] <= start):
            continue
        page = to_page(record, source)
        labels = _labels(page.language)
        when = _period(start, end, page.language, all_day=record.event.all_day)
        details = [f"{labels.date}: {when}", *_address_lines(record.location, labels)]
        page = _with_details(page, [[*details, record.meeting_url]])
        series[name] = start, replace(page, expires=end.date())
    return [page for _, page in series.values()]


def _labels(language: str) -> _Labels:
    return _GERMAN_LABELS if base(language) == GERMAN else _ENGLISH_LABELS


def _locale(language: str) -> Locale:
    try:
        return Locale.parse(base(language))
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def _with_details(page: Page, groups: Iterable[Iterable[str]]) -> Page:
    lines = list(page.lines)
    for group in groups:
        block = lines[-1].block + 1 if lines else 0
        lines += [Line(text, LineKind.CONTACT, block, typed_links(text)) for text in group if text]
    content = Content(tuple(lines), page.keywords)
    return replace(page, lines=content.lines, version=content.version([page.title]))


def _joined(parts: Sequence[str], separator: str = ", ") -> str:
    return separator.join(filter(None, parts))


def _address_lines(place: _Address | None, labels: _Labels) -> list[str]:
    if place is None or not (place.address or place.town):
        return []
    town = _joined((place.postcode, place.town), " ")
    return [f"{labels.address}: {_joined((place.name, place.address, town))}"]


def _contact_lines(contact: _Contact, labels: _Labels) -> Iterator[str]:
    yield _joined((contact.name, contact.area_of_responsibility))
    if numbers := _joined((contact.phone_number, contact.mobile_number)):
        yield f"{labels.phone}: {numbers}"
    if contact.email:
        yield f"{labels.email}: {contact.email}"
    yield contact.website


def _opening_lines(place: _PlaceRecord, language: str) -> Iterator[str]:
    labels = _labels(language)
    if place.temporarily_closed:
        yield f"{labels.hours}: {labels.temporarily_closed}"
        return
    days = place.opening_hours or []
    # The CMS starts every place with seven closed days, which says nothing about it.
    if all(day.closed for day in days):
        return
    names = _locale(language).days["stand-alone"]["wide"]
    for weekday, day in enumerate(days):
        if hours := _hours(day, labels):
            yield f"{labels.hours} {names[weekday]}: {hours}"


def _hours(day: _OpeningDay, labels: _Labels) -> str:
    if day.closed:
        return labels.closed
    slots = ["00:00–24:00"] if day.all_day else [f"{s.start}–{s.end}" for s in day.slots or ()]
    return _joined((*slots, labels.by_appointment if day.by_appointment else ""))


def _local(moment: datetime, occurrence: _Occurrence) -> datetime:
    """The time on the clocks at the event."""
    try:
        if moment.tzinfo:
            moment = moment.astimezone(ZoneInfo(occurrence.timezone or "Europe/Berlin"))
    except (ZoneInfoNotFoundError, ValueError, OverflowError, OSError):
        # The CMS's own offset is the best that is left.
        pass
    return moment.replace(tzinfo=None)


def _period(start: datetime, end: datetime, language: str, *, all_day: bool) -> str:
    first, last = (format_date(day, "full", _locale(language)) for day in (start, end))
    if all_day:
        return first if first == last else f"{first} – {last}"
    if first == last:
        return f"{first}, {start:%H:%M}–{end:%H:%M}"
    return f"{first}, {start:%H:%M} – {last}, {end:%H:%M}"
