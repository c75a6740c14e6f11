"""The regions that are served."""

from dataclasses import asdict

from pydantic import BaseModel, Field, HttpUrl
from sqlalchemy import Connection

from omos.answering.emergency_numbers import emergency_numbers
from omos.chat.uploads import MAX_FILES
from omos.domain import OPEN_CASE_GRACE, EmergencyNumber, Guide, HandoffPolicy
from omos.gateway.api.access import api_router
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.backend import Backend, TheBackend
from omos.language.languages import GERMAN
from omos.letters.admission import MAX_BYTES, MAX_MEGAPIXELS, MAX_PAGES, MediaType
from omos.regions.papers import paper_links
from omos.regions.region_settings import OpeningHours, get_region_settings, is_staffed
from omos.store.database import NotFoundError, now

router = api_router("regions")


class AttachmentLimits(BaseModel):
    max_bytes: int = Field(MAX_BYTES, description="Of one file.")
    max_megapixels: int = MAX_MEGAPIXELS
    max_pages: int = Field(MAX_PAGES, description="Of all the files of one message.")
    max_per_message: int = MAX_PAGES
    max_per_conversation: int = MAX_FILES
    media_types: tuple[MediaType, ...] = tuple(MediaType)


class RegionView(BaseModel):
    region: str
    name: str
    languages: list[str] = Field(description="Those in which the guide has pages.")
    indexed_percent: int = Field(description="Below 100 at a start, when answers take longer.")
    handoff: HandoffPolicy
    staffed: bool = Field(description="Whether the region has a counselor who can sign in.")
    privacy_url: HttpUrl | None
    requires_consent: bool = Field(description="Whether that notice must be accepted first.")
    imprint_url: str | None = Field(description="A path on this server, as are the next two.")
    accessibility_url: str | None
    logo_url: str | None
    opening_hours: tuple[OpeningHours, ...]
    open_now: bool | None
    emergency_numbers: tuple[EmergencyNumber, ...]
    offers_mail: bool = Field(description="Whether a reply can be announced by e-mail.")
    attachments: AttachmentLimits | None = Field(description="Null where no files are taken.")
    retention_days: int
    open_case_days: int = Field(
        description="An open case adds up to so many. An appointment holds until it is past."
    )


@router.get("/regions")
def list_regions(backend: TheBackend, language: LanguageCode = GERMAN) -> list[RegionView]:
    """`language` is that of the emergency numbers' labels."""
    with backend.database.reading() as db:
        return [region_view(db, backend, region, language) for region in sorted(backend.guides)]


@router.get("/regions/{region}")
def get_region(region: str, backend: TheBackend, language: LanguageCode = GERMAN) -> RegionView:
    with backend.database.reading() as db:
        return region_view(db, backend, region, language)


def served_guide(backend: Backend, region: str) -> Guide:
    if guide := backend.guides.get(region):
        return guide
    raise NotFoundError("This region is not served here; choose one from /api/v1/regions.")


def region_view(db: Connection, backend: Backend, region: str, language: str) -> RegionView:
    guide = served_guide(backend, region)
    settings = get_region_settings(db, region)
    return RegionView(
        region=region,
        name=settings.display_name(region, guide.name),
        languages=sorted({page.language for page in guide.pages.values()}),
        indexed_percent=backend.indexed_percent(region),
        handoff=settings.handoff,
        staffed=is_staffed(db, region),
        privacy_url=settings.privacy_url,
        requires_consent=settings.requires_consent,
        **asdict(paper_links(db, [region])[region]),
        opening_hours=settings.opening_hours,
        open_now=settings.is_open(now(db)),
        emergency_numbers=emergency_numbers(language, settings.rules),
        offers_mail=bool(backend.settings.smtp_host),
        attachments=AttachmentLimits() if settings.attachments else None,
        retention_days=settings.retention_days or backend.settings.retention_days,
        open_case_days=OPEN_CASE_GRACE.days,
    )
