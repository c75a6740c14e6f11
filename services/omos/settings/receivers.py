"""Whether newcomers' words leave the operator's network, which the privacy notice must say."""

from pydantic import HttpUrl

from omos.settings import Settings
from omos.settings.networks import is_internal
from omos.settings.translation import BackendName

_OWN_DOMAINS = (".local", ".internal", ".svc")


def sends_messages_outside(settings: Settings) -> bool:
    """A receiver counts as outside unless it is shown to be the operator's own."""
    reads_inside = settings.reader == "tagger" or _is_own(settings.llm_url)
    translates_inside = all(_stays_inside(name, settings) for name in settings.translators_in_use)
    return not (reads_inside and translates_inside)


def _stays_inside(translator: BackendName, settings: Settings) -> bool:
    servers = {"libretranslate": settings.libretranslate_url, "llm": settings.llm_url}
    return translator == "local" or _is_own(servers.get(translator))


def _is_own(url: HttpUrl | None) -> bool:
    if url is None or not (host := url.host):
        return False
    is_bare_name = "." not in host and ":" not in host
    return is_bare_name or host.endswith(_OWN_DOMAINS) or is_internal(host.strip("[]"))
