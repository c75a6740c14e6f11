"""Integreat's page lists, as the CMS sends them and as people save them."""

import hashlib
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from omos.domain import InputError, Page
from omos.guide.content import Content, read_content
from omos.guide.markup import clean
from omos.languages import slug

PUBLIC_SITE = "https://integreat.app"


def _page_path(path: str) -> str:
    # Only the ends are trimmed: a path must stay as the CMS spells it.
    parts = path.strip().strip("/").split("/")
    if len(parts) < 3 or not all(parts) or not path.isascii() and not _encodable(path):
        raise ValueError("should look like /region/language/page/")
    return f"/{'/'.join(parts)}/"


def _encodable(text: str) -> bool:
    return text.encode(errors="ignore").decode() == text


def _day(value: object) -> date | None:
    """A page whose date cannot be read is still worth quoting, without a date."""
    try:
        return date.fromisoformat(str(value).strip()[:10])
    except ValueError:
        return None


PagePath = Annotated[str, AfterValidator(_page_path)]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]
Day = Annotated[date | None, BeforeValidator(_day)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


class _Link(Record):
    path: PagePath | None = None


class PageRecord(Record):
    """The fields that pages, places and events share. Ids are not read: paths join pages."""

    path: PagePath
    title: Text
    content: Text
    last_updated: Day = None
    modified_gmt: Day = None
    parent: Annotated[_Link | None, BeforeValidator(lambda value: value or None)] = None
    available_languages: Annotated[dict[str, _Link], BeforeValidator(lambda v: v or {})] = {}


RecordT = TypeVar("RecordT", bound=Record)


def read_records(data: Any, shape: type[RecordT], source: str) -> list[RecordT]:
    """Check a list from the CMS, naming the first entry and field that do not fit."""
    remedy = "use the list as the Integreat CMS returns it"
    if not isinstance(data, list):
        raise InputError(f"{source} is not an Integreat export, which is a JSON list; {remedy}.")
    records = []
    for number, entry in enumerate(data, start=1):
        try:
            records.append(shape.model_validate(entry))
        except ValidationError as error:
            raise InputError(
                f"{source} is not an Integreat export: entry {number} {_fault(error)}; {remedy}."
            ) from None
    return records


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"]))
    if not name:
        return "is not an object"
    if first["type"] == "missing":
        return f'has no "{name}"'
    reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f'has a wrong "{name}" (it {reason})'


def read_export(data: Any, source: str) -> list[Page]:
    """The pages of one export."""
    records = read_records(data, PageRecord, source)
    by_path = {record.path: record for record in records}
    return [
        to_page(record, source, parent_titles=_parent_titles(record, by_path)) for record in records
    ]


def to_page(record: PageRecord, source: str, *, parent_titles: tuple[str, ...] = ()) -> Page:
    _, region, language, _ = record.path.split("/", 3)
    try:
        content = read_content(record.content, slug(language))
    except InputError as error:
        raise InputError(f"The page {record.path} in {source} {error}.") from None
    title = clean(record.title)
    return Page(
        path=record.path,
        region=region,
        language=slug(language),
        title=title,
        url=PUBLIC_SITE + record.path,
        lines=content.lines,
        updated=record.last_updated or record.modified_gmt,
        keywords=content.keywords,
        parent_titles=parent_titles,
        translations={
            slug(code): link.path
            for code, link in record.available_languages.items()
            if link.path and link.path.startswith(f"/{region}/")
        },
        version=content_version((*parent_titles, title), content),
    )


def content_version(titles: Iterable[str], content: Content) -> str:
    """A hash of all that is searched or quoted, however the file was saved."""
    lines = (f"{line.block} {line.kind} {line.text}" for line in content.lines)
    text = "\n".join((*titles, content.keywords, *lines))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _parent_titles(record: PageRecord, by_path: Mapping[str, PageRecord]) -> tuple[str, ...]:
    """From the root down. A missing parent or a loop ends the way up."""
    titles: dict[str, str] = {}
    while record.parent and record.parent.path in by_path and record.parent.path not in titles:
        record = by_path[record.parent.path]
        titles[record.path] = clean(record.title)
    return tuple(reversed(titles.values()))
