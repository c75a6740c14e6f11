"""Fetches a region's guide from the Integreat CMS."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

import httpx
from pydantic import Field

from omos.domain import Guide, InputError, OmosError, Page
from omos.files import MAX_FILE_BYTES, parse_json
from omos.guide.sources.export import Record, read_export, read_records
from omos.guide.sources.listings import read_events, read_places
from omos.language.languages import GERMAN
from omos.remote import RemoteError, call_within

# Keeps our requests out of the region's visitor statistics.
_HEADERS = {"X-Integreat-Development": "true", "Accept": "application/json"}
_MAX_REDIRECTS = 5
_REGION = re.compile(r"[\w-]{1,200}")


class CmsError(OmosError):
    """The CMS gave no complete, usable guide."""

    code = "cms_failed"


class CmsNotFoundError(CmsError):
    """The CMS does not know the region, or its German pages."""

    code = "cms_not_found"


class _Language(Record):
    code: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z_-]{1,15}$")]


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
        return Guide(region, {page.path: page for page in pages})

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
        for language in read_records(self._get(http, route), _Language, _source(route)):
            pages, places, events = (
                f"{region}/{language.code}/{kind}/" for kind in ("pages", "locations", "events")
            )
            get_pages = self._get if language.code == GERMAN else self._get_optional
            yield from read_export(get_pages(http, pages), _source(pages))
            yield from read_places(self._get_optional(http, places), _source(places))
            yield from read_events(self._get_optional(http, events), _source(events), today)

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
