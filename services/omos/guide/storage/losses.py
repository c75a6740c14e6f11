"""Tells a guide that was edited from one that arrived only in part.

A language's pages or places have shrunk if none is left, or fewer than half of ten or more. Shrunk
German pages keep the last good guide, as does any shrunk list in an import or in a guide without
German. Shrunk translations are reported and dropped. Events are not counted.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from omos.domain import Guide, Page
from omos.language.languages import GERMAN

_PAGES = "pages"
_PLACE_FOLDERS = frozenset({"locations", "places"})
# Of fewer pages than this, an editor may well delete most at once.
_MANY_PAGES = 10


@dataclass(frozen=True, slots=True)
class Loss:
    """A list that has shrunk beyond belief."""

    name: str
    before: int
    remaining: int
    # Without the others, OMoS translates the guide itself or abstains.
    is_of_main_pages: bool

    def __str__(self) -> str:
        return f"{self.remaining} of {self.before} {self.name}"


def list_sizes(guide: Guide) -> Counter[str]:
    """By names such as "pages in de". Events are left out: a town may well have none."""
    # A place without lines did arrive, and only lacks its translation.
    arrived = (page for page in guide.pages.values() if page.lines or _kind(page) != _PAGES)
    lasting = (page for page in arrived if not page.expires)
    return Counter(f"{_kind(page)} in {page.language}" for page in lasting)


def sudden_losses(before: Mapping[str, int], new: Guide) -> list[Loss]:
    """The lists that are empty all at once, or have lost more than half."""
    sizes, german = list_sizes(new), f"{_PAGES} in {GERMAN}"
    return [
        Loss(name, size, sizes[name], name == german or german not in before)
        for name, size in sorted(before.items())
        if not sizes[name] or (size >= _MANY_PAGES and sizes[name] < size / 2)
    ]


def _kind(page: Page) -> str:
    _region, _language, *folders = page.path.strip("/").split("/")
    return "places" if len(folders) == 2 and folders[0] in _PLACE_FOLDERS else _PAGES
