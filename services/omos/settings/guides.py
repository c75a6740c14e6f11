"""Settings for guides from the Integreat CMS, and for the routes that the CMS calls."""

import re
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    model_validator,
)
from pydantic_settings import NoDecode

from omos.settings.keys import ServiceKey
from omos.settings.lists import Networks, listed


def _lowered(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.lower() for name in names))


def _web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:-]+(/[\w./-]*)?", text.strip()):
        raise ValueError("should be a web address such as https://integreat.app")
    return text.strip()


class GuideSettings(BaseModel):
    """Integreat."""

    regions: Annotated[
        tuple[str, ...], NoDecode, BeforeValidator(listed), AfterValidator(_lowered)
    ] = ()
    """The regions to fetch, such as `augsburg,muenchen`. `omos serve` ignores it when given
    `--region` or `--pages`."""
    cms_url: str = "https://cms.integreat-app.de"
    """The CMS that guides are fetched from."""
    app_url: Annotated[str, AfterValidator(_web_address)] | None = None
    """The web app that quotes link to. Integreat, Malte and Netzwerk Obdach & Wohnen are recognised
    without it. For another CMS, pages otherwise have no link, or link to Integreat's app if they
    were exported."""
    guide_sync_minutes: float = Field(default=60, gt=0, le=43_200)
    """The time between two fetches of a region."""
    cms_deadline_seconds: float = Field(default=600, gt=0, le=3600)
    """How long the CMS may take for all replies of one region together."""

    cms_routes: bool = False
    """Switches on the routes that the CMS calls. It needs one of the two limits below; if both are
    set, both must hold."""
    cms_routes_wait_seconds: float = Field(default=60, gt=0, le=600)
    """How long a question, a search or a translation may take on those routes."""
    cms_routes_token: ServiceKey | None = None
    """Those routes then want `Authorization: Bearer TOKEN`. The CMS sends none, so a proxy has to
    add it."""
    cms_routes_addresses: Networks = ()
    """The addresses or networks that may call those routes."""

    @model_validator(mode="after")
    def _limits_the_cms_routes(self) -> Self:
        if self.cms_routes and not (self.cms_routes_addresses or self.cms_routes_token):
            raise ValueError(
                "OMOS_CMS_ROUTES would let anyone translate and search; name the CMS in "
                "OMOS_CMS_ROUTES_ADDRESSES, or set OMOS_CMS_ROUTES_TOKEN"
            )
        return self
