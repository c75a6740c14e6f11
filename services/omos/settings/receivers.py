"""Whether newcomers' words leave the operator's network, which the privacy notice must say."""

from omos.settings import Settings
from omos.settings.networks import is_internal

_OWN_DOMAINS = (".local", ".internal", ".svc")


def sends_messages_outside(settings: Settings) -> bool:
    in_use = settings.translators_in_use
    servers = [
        settings.libretranslate_url if "libretranslate" in in_use else None,
        settings.llm_url if "llm" in in_use or settings.reader != "tagger" else None,
    ]
    return "deepl" in in_use or any(url and not _is_own(url.host or "") for url in servers)


def _is_own(host: str) -> bool:
    is_bare_name = "." not in host and ":" not in host
    return is_bare_name or host.endswith(_OWN_DOMAINS) or is_internal(host.strip("[]"))
