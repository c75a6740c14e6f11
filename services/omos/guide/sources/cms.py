"""Fetches a region's guide from the Integreat CMS.

One failed reply fails the whole fetch, except a 404 for places, events or a language other than
German, which means that there are none. Where a place or an event has no translation, the CMS sends
its German text under the other language, and that copy is left out.
"""

import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import Field

from omos.domain import Guide, InputError, OmosError, Page
from omos.files import MAX_FILE_BYTES, parse_json
from omos.guide.sources.events import EventRecord, event_page, one_of_each_series
from omos.guide.sources.export import Record, read_export, read_records, to_page
from omos.guide.sources.listings import ListingRecord, without_text
from omos.guide.sources.places import PlaceRecord, place_page
from omos.guide.sources.ports import GuideNotFoundError
from omos.guide.sources.region_name import spelled_name
from omos.guide.sources.web_app import WebApp
from omos.language.languages import GERMAN
from omos.remote import RemoteError, call_within

# Keeps our requests out of the region's visitor statistics.
_HEADERS = {"X-Integreat-Development": "true", "Accept": "application/json"}
_MAX_REDIRECTS = 5
# The app opens only the places on its map, and no field says which those are.
_ON_MAP, _OFF_MAP = "locations/?on_map=1", "locations/?on_map=0"
# Otherwise a series has no lasting path, and is missing unless it has a date in the next weeks.
_EVENTS = "events/?combine_recurring=True"
_REGION = re.compile(r"[\w-]{1,200}")

Listing = TypeVar("Listing", bound=ListingRecord)

logger = logging.getLogger(__name__)


class CmsError(OmosError):
    """The CMS gave no complete, usable guide."""

    code = "cms_failed"


class CmsNotFoundError(CmsError, GuideNotFoundError):
    """The CMS does not know the region, or its German pages."""

    code = "cms_not_found"


class _Language(Record):
    code: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z_-]{1,15}$")]


class _RegionFeatures(Record):
    """Whether the app has pages for the region's events and places."""

    events: bool = True
    pois: bool = True


def region_names(names: Iterable[str]) -> tuple[str, ...]:
    """Each name once and as Integreat spells it, or an InputError."""
    regions = tuple(dict.fromkeys(name.strip().strip("/").lower() for name in names))
    for region in regions:
        if not _REGION.fullmatch(region):
            raise InputError(
                f"{region!r} is not a region's name; use the word after integreat.app/ "
                "in the guide's address."
            )
    return regions


@dataclass(frozen=True, slots=True)
class CmsClient:
    """`base_url` is the CMS's address, with or without `/api/v3/`."""

    base_url: str
    # Where visitors read the pages, if the installation is not a known one.
    app_url: str | None = None
    # For one reply, and for all of a region's replies together.
    deadline_seconds: float = 60.0
    total_seconds: float = 600.0
    max_reply_bytes: int = MAX_FILE_BYTES

    def fetch_guide(self, region: str, *, today: date) -> Guide:
        """Pages, places and coming events in every language: all of them, or a CmsError."""
        (region,) = region_names([region])
        # Closing the client also ends the thread that was given up on, at its next request.
        with httpx.Client(base_url=self._api_url(), headers=_HEADERS) as http:
            try:
                fetching = self._pages(http, region, today)
                pages = call_within(self.total_seconds, "The CMS", lambda: list(fetching))
            except RemoteError:
                raise CmsError(
                    f"The CMS took longer than {self.total_seconds:g} seconds for {region}; "
                    "try again later or raise OMOS_CMS_DEADLINE_SECONDS."
                ) from None
            except InputError as error:
                # The fault is the server's, not that of whoever ran the command.
                raise CmsError(str(error)) from None
        if stranger := next((page for page in pages if page.region != region), None):
            raise CmsError(
                f"The CMS sent pages of {stranger.region} for {region}; "
                "check whether the region was renamed."
            )
        if not any(page.lines for page in pages):
            raise CmsError(f"The CMS has no page with text for {region}; check that it is live.")
        if not any(page.url for page in pages):
            logger.warning("Quotes from %s have no link; set OMOS_APP_URL to its web app.", region)
        return Guide(region, {page.path: page for page in pages}, spelled_name(region, pages))

    def _api_url(self) -> httpx.URL:
        try:
            url = httpx.URL(f"{self.base_url.strip().rstrip('/').removesuffix('/api/v3')}/api/v3/")
            if url.scheme in {"http", "https"} and url.host:
                return url
        except httpx.InvalidURL:
            pass
        raise InputError("The CMS address is not a web address; write it like https://cms.example.")

    def _pages(self, http: httpx.Client, region: str, today: date) -> Iterator[Page]:
        route = f"{region}/languages/"
        languages = read_records(self._get(http, route), _Language, _source(route))
        route = f"regions/{region}/"
        (shown,) = read_records(
            [self._get_optional(http, route) or {}], _RegionFeatures, _source(route)
        )
        app = WebApp(self.app_url, assumed="")
        german_texts: set[str] = set()

        def listed(
            code: str,
            kind: str,
            shape: type[Listing],
            write_out: Callable[[Page, Listing], Page | None],
            *,
            is_in_app: bool,
        ) -> Iterator[Page]:
            route = f"{region}/{code}/{kind}"
            for record in read_records(self._get_optional(http, route), shape, _source(route)):
                page = to_page(record, _source(route), app)
                page = page if is_in_app else replace(page, url="")
                if code == GERMAN:
                    german_texts.add(record.content)
                if record.is_untranslated(() if code == GERMAN else german_texts):
                    yield without_text(page)
                elif written := write_out(page, record):
                    yield written

        coming = partial(event_page, today=today)
        for code in sorted((language.code for language in languages), key=GERMAN.__ne__):
            route = f"{region}/{code}/pages/"
            get_pages = self._get if code == GERMAN else self._get_optional
            yield from read_export(get_pages(http, route), _source(route), app)
            yield from listed(code, _OFF_MAP, PlaceRecord, place_page, is_in_app=False)
            yield from listed(code, _ON_MAP, PlaceRecord, place_page, is_in_app=shown.pois)
            events = listed(code, _EVENTS, EventRecord, coming, is_in_app=shown.events)
            yield from one_of_each_series(events)

    def _get_optional(self, http: httpx.Client, route: str) -> Any:
        """A region need not offer places, events or translations."""
        try:
            return self._get(http, route)
        except CmsNotFoundError:
            return []

    def _get(self, http: httpx.Client, route: str) -> Any:
        source = _source(route)
        try:
            return parse_json(self._download(http, route).decode("utf-8-sig"), source)
        except httpx.TimeoutException:
            problem = f"took longer than {self.deadline_seconds:g} seconds; try again later"
        except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError):
            problem = "was cut off; try again later"
        except (httpx.HTTPError, httpx.InvalidURL):
            problem = (
                f"did not come: {http.base_url.host} cannot be reached; "
                "check the CMS address and the network"
            )
        except UnicodeError:
            problem = "is cut off or not UTF-8 text; check the CMS address"
        except InputError:
            problem = "is not complete, usable JSON; check the CMS address or try again later"
        raise CmsError(f"{source} {problem}.")

    def _download(self, http: httpx.Client, route: str) -> bytes:
        deadline = time.monotonic() + self.deadline_seconds
        request = http.build_request("GET", route)
        # Followed here because httpx would read a redirect's body without any limit.
        for _ in range(_MAX_REDIRECTS + 1):
            request.extensions["timeout"] = httpx.Timeout(_seconds_until(deadline)).as_dict()
            with closing(http.send(request, stream=True)) as response:
                if response.next_request is None:
                    _check_status(response.status_code, route)
                    return self._read_body(response, route, deadline)
                request = response.next_request
        raise CmsError(f"{_source(route)} redirects in circles; check the CMS address.")

    def _read_body(self, response: httpx.Response, route: str, deadline: float) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            # httpx times each read, so a reply that drips would never run out of time.
            _seconds_until(deadline)
            body += chunk
            if len(body) > self.max_reply_bytes:
                raise CmsError(
                    f"{_source(route)} is larger than the limit of {self.max_reply_bytes:,} bytes; "
                    "check the CMS address."
                )
        return bytes(body)


def _source(route: str) -> str:
    return f"The CMS's reply for {route}"


def _seconds_until(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise httpx.TimeoutException("deadline passed")
    return seconds


def _check_status(status: int, route: str) -> None:
    if status == httpx.codes.NOT_FOUND:
        raise CmsNotFoundError(
            f"The CMS does not know {route} (HTTP 404); check the region and the CMS address."
        )
    if status != httpx.codes.OK:
        passing = httpx.codes.is_server_error(status) or status == httpx.codes.TOO_MANY_REQUESTS
        remedy = "try again later" if passing else "check the CMS address"
        raise CmsError(f"The CMS answered {route} with HTTP {status}; {remedy}.")
