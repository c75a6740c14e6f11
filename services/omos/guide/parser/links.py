"""The addresses that a line leads to. Only web, mail and phone links are passed on."""

import re
from itertools import groupby
from urllib.parse import quote, unquote, urljoin, urlsplit

from omos.domain import Link
from omos.guide.parser.blocks import Row

_TYPED_ADDRESS = re.compile(
    r"(?<![\w@./+-])(?:(?P<mail>[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
    r"|(?:https?://|www\.)(?:[^\s<>()\[\]\"„“”«»]|\([^\s()]*\))+(?<![.,;:!?'*]))"
)
# Browsers skip these, so "java\nscript:" is a script.
_SKIPPED = re.compile(r"[\t\n\r]")
_PHONE_NUMBER = re.compile(r"\+?\d+")


def links_of(row: Row, page_url: str) -> tuple[Link, ...]:
    """Its links, and the addresses that are only typed, in the order of the text."""
    links: list[Link] = []
    for href, runs in groupby(row.runs, lambda run: run.href):
        text = "".join(run.text for run in runs).strip()
        if not href:
            links += typed_links(text)
        elif text and (url := _address(href, page_url)):
            links.append(Link(text, url))
    return tuple(dict.fromkeys(links))


def typed_links(text: str) -> tuple[Link, ...]:
    found = (
        Link(match[0], _address(f"mailto:{match[0]}" if match["mail"] else match[0], ""))
        for match in _TYPED_ADDRESS.finditer(text)
    )
    return tuple(link for link in found if link.url)


def _address(href: str, page_url: str) -> str:
    """The whole address; empty if it leads nowhere or to another kind of target."""
    href = _SKIPPED.sub("", href).strip()
    if href.lower().startswith("www."):
        href = f"https://{href}"
    try:
        parts = urlsplit(urljoin(page_url, href) if href.strip("#") else "")
    except ValueError:
        return ""
    if parts.scheme == "tel":
        # The 0 in "+49 (0) 821" is not dialled.
        number = re.sub(r"(?<=\d)\s*\(0\)|[\s()/.:–-]", "", unquote(parts.netloc + parts.path))
        return f"tel:{number}" if _PHONE_NUMBER.fullmatch(number) else ""
    is_web = parts.scheme in {"http", "https"} and parts.hostname
    if is_web or (parts.scheme == "mailto" and "@" in unquote(parts.path)):
        return re.sub(r"[\s\"<>\\]", lambda unsafe: quote(unsafe[0]), parts.geturl())
    return ""
