"""Serves the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from omos.answering.emergency_numbers import emergency_numbers
from omos.answering.receivers import sends_messages_outside
from omos.domain import MAX_MESSAGE_CHARACTERS, OPEN_CASE_GRACE, Guide
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.chat.language_options import first_language, offered_languages
from omos.gateway.chat.minified import MinifiedFolder, unindented
from omos.gateway.templates import Templates
from omos.guide.sources.sample_guide import is_sample
from omos.language.catalogues import catalogue
from omos.letters.admission import MAX_BYTES, MAX_MEGABYTES, MAX_PAGES
from omos.regions.papers import PaperLinks, paper_links
from omos.regions.region_settings import RegionSettings, get_region_settings
from omos.store.database import DatabaseUnavailableError

CHAT_PATH = "/"


@dataclass(frozen=True, slots=True)
class _Region:
    slug: str
    name: str
    settings: RegionSettings
    papers: PaperLinks


def chat_address(region: str | None, language: str | None) -> str:
    query = {"region": region, "language": language}
    return f"{CHAT_PATH}?{urlencode({name: value for name, value in query.items() if value})}"


STATIC = MinifiedFolder(Path(__file__).with_name("static"), "/static/chat")


def _letter_files() -> list[str]:
    """What the page loads only once it needs it: see static/letters.js."""
    return [name for name in STATIC.names if name.startswith("letter-")]


TEMPLATES = Templates(
    Path(__file__).with_name("templates"),
    "chat",
    shared={
        "static": STATIC,
        "letter_files": _letter_files,
        "chat_address": chat_address,
        "max_characters": MAX_MESSAGE_CHARACTERS,
    },
)

router = APIRouter(include_in_schema=False)


@router.get(CHAT_PATH)
def chat_page(
    request: Request, backend: TheBackend, region: str | None = None, language: str | None = None
) -> HTMLResponse:
    """Holds nothing of any conversation. An unknown region leads to the choice of regions."""
    guides = dict(backend.guides)
    regions = _regions(backend, guides)
    if region is None and len(regions) == 1:
        region = regions[0].slug
    here = next((served for served in regions if served.slug == region), None)
    guide = guides[here.slug] if here else Guide("", {})
    chosen = first_language(language, request.headers.get("Accept-Language", ""))
    settings = here.settings if here else RegionSettings()
    page = TEMPLATES.render(
        "page.html",
        chosen.code,
        regions=regions,
        region=here,
        chosen=chosen,
        offered=offered_languages({page.language for page in guide.pages.values()}),
        is_sample=is_sample(guide),
        is_unchecked=catalogue("chat", chosen.code).info().get("last-translator") == "model",
        numbers=emergency_numbers(chosen.code, settings.rules),
        indexed_percent=backend.indexed_percent(here.slug) if here else 100,
        policy=settings.handoff.value,
        privacy_url=settings.privacy_url,
        requires_consent=settings.requires_consent,
        takes_files=settings.attachments,
        papers=here.papers if here else PaperLinks(),
        retention_days=settings.retention_days or backend.settings.retention_days,
        open_case_days=OPEN_CASE_GRACE.days,
        is_sent_outside=sends_messages_outside(backend.settings),
        mail_sender=backend.settings.smtp_host and backend.settings.mail_from,
        exit_url=backend.settings.quick_exit_url,
    )
    return HTMLResponse(unindented(page))


@router.get("/letters.json")
def letter_data(language: str = "") -> Response:
    """The texts, limits and file names that only a chat with a letter needs."""
    limits = {"maxBytes": MAX_BYTES, "maxMegabytes": MAX_MEGABYTES, "maxFiles": MAX_PAGES}
    data = TEMPLATES.render("letter_data.html", first_language(language, "").code, limits=limits)
    return Response(data, media_type="application/json")


def _regions(backend: Backend, guides: Mapping[str, Guide]) -> list[_Region]:
    try:
        with backend.database.reading() as db:
            settings = {slug: get_region_settings(db, slug) for slug in guides}
            papers = paper_links(db, guides)
    except DatabaseUnavailableError:
        # The page must still open, for the national emergency numbers.
        settings = dict.fromkeys(guides, RegionSettings())
        papers = dict.fromkeys(guides, PaperLinks())
    regions = (
        _Region(slug, own.display_name(slug, guides[slug].name), own, papers[slug])
        for slug, own in settings.items()
    )
    return sorted(regions, key=lambda region: region.name.casefold())
