"""Settings for guides from the Integreat CMS, and for the routes that the CMS calls."""

import json
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, IPvAnyNetwork, SecretStr
from pydantic_settings import NoDecode


def _lowered(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.lower() for name in names))


def _listed(value: object) -> object:
    """An environment variable holds a list as `a,b` or as JSON."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if value.lstrip().startswith("[") else value.replace(",", " ").split()


class GuideSettings(BaseModel):
    regions: Annotated[
        tuple[str, ...], NoDecode, BeforeValidator(_listed), AfterValidator(_lowered)
    ] = ()
    cms_url: str = "https://cms.integreat-app.de"
    guide_sync_minutes: float = Field(default=60, gt=0, le=43_200)
    # For all the replies of one region together.
    cms_deadline_seconds: float = Field(default=600, gt=0, le=3600)

    cms_routes: bool = False
    cms_routes_wait_seconds: float = Field(default=60, gt=0, le=600)
    cms_routes_token: SecretStr | None = None
    cms_routes_addresses: Annotated[
        tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_listed)
    ] = ()
