"""Tells a guide that was edited from one that a faulty CMS sent only in part."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from omos.domain import Guide, Page

_PAGES = "pages"
_PLACE_FOLDERS = frozenset({"locations", "places"})
# Of fewer pages than this, an editor may well delete most at once.
_MANY_PAGES = 10


@dataclass(frozen=True, slots=True)
class Loss:
    """A list of the CMS that has shrunk beyond belief."""

    language: str
    kind: str
    before: tuple[Page, ...]
    remaining: int

    @property
    def is_of_pages(self) -> bool:
        return self.kind == _PAGES

    def __str__(self) -> str:
        return f"{self.remaining} of {len(self.before)} {self.kind} in {self.language}"


def sudden_losses(old: Guide, new: Guide, today: date) -> list[Loss]:
    """The lists that are empty all at once, and the page lists that lost more than half."""
    arrived = _lists(new)
    losses = []
    for (language, kind), pages in sorted(_lists(old).items()):
        # The CMS drops an event when it ends, which may be earlier today.
        before = tuple(page for page in pages if page.expires is None or page.expires > today)
        remaining = len(arrived.get((language, kind), ()))
        is_halved = kind == _PAGES and len(before) >= _MANY_PAGES and remaining < len(before) / 2
        if is_halved or (before and not remaining):
            losses.append(Loss(language, kind, before, remaining))
    return losses


def _lists(guide: Guide) -> dict[tuple[str, str], list[Page]]:
    lists = defaultdict(list)
    for page in guide.pages.values():
        if page.lines:
            lists[page.language, _kind(page)].append(page)
    return lists


def _kind(page: Page) -> str:
    if page.expires:
        return "events"
    _region, _language, *folders = page.path.strip("/").split("/")
    return "places" if len(folders) == 2 and folders[0] in _PLACE_FOLDERS else _PAGES
