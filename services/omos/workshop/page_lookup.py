"""Finds the page that a row of an imported file names."""

import unicodedata
from collections import defaultdict
from urllib.parse import unquote

from omos.domain import Guide, Page


class PageFinder:
    """Knows a guide's pages by path, link and title."""

    def __init__(self, guide: Guide | None) -> None:
        self._pages: dict[str, list[Page]] = defaultdict(list)
        for page in guide.pages.values() if guide else ():
            if page.lines:
                for name in {_folded(page.path), _folded(page.url), _folded(page.title)}:
                    self._pages[name].append(page)

    @property
    def has_guide(self) -> bool:
        return bool(self._pages)

    def find(self, name: str, language: str) -> list[Page]:
        """Every page of this name, or those in the language if there are any."""
        found = self._pages.get(_folded(name), []) if name else []
        return [page for page in found if page.language == language] or found


def _folded(name: str) -> str:
    if "://" in name:
        # The app, the CMS and its preview link to one path on different hosts.
        name = name.partition("://")[2].partition("/")[2].partition("?")[0].partition("#")[0]
    return " ".join(unicodedata.normalize("NFC", unquote(name)).casefold().split()).strip("/")
