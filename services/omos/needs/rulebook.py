"""The editors' decisions, laid over the guide as it is now.

A decision holds, and is flagged, when its page moves or changes elsewhere. It is paused when its
section changes, is barred or is gone. A bar follows its text to a new heading or address.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from urllib.parse import unquote, urlsplit

from omos.domain import Page
from omos.guide.readable import searched_pages
from omos.guide.sections import Section
from omos.needs.decisions import (
    Bar,
    BarredSection,
    Decision,
    Decisions,
    Pin,
    page_text,
    section_text,
    whole_sections,
)
from omos.store.tokens import text_digest


class Standing(StrEnum):
    """How the guide has moved on since a decision, the mildest first."""

    CURRENT = "current"
    PAGE_CHANGED = "page_changed"
    # From here on, pinned lines are not quoted until an editor has looked at them.
    LINES_CHANGED = "lines_changed"
    BARRED = "barred"
    GONE = "gone"

    @property
    def holds(self) -> bool:
        return self in (Standing.CURRENT, Standing.PAGE_CHANGED)


@dataclass(frozen=True, slots=True)
class Pinned:
    page: Page
    section: Section
    # Positions among the page's lines.
    lines: tuple[int, ...]


class Rulebook:
    def __init__(self, decisions: Decisions, pages: Mapping[str, Page]) -> None:
        self.decisions = decisions
        self.pages = pages
        self._barred_lines: dict[tuple[str, str], frozenset[int]] = {}

    def pinned(self, decision: Decision) -> tuple[Standing, list[Pinned]]:
        """No lines unless all of them still hold: a part of an answer may mislead."""
        found = [self._found(pin) for pin in decision.pins]
        standings = (standing for standing, _ in found)
        worst = max(standings, key=list(Standing).index, default=Standing.CURRENT)
        return worst, [each for _, each in found if each and worst.holds]

    def bars_on(self, page: Page) -> Sequence[Bar]:
        return self._bars_by_path.get(page.path, ())

    def bars_page(self, page: Page) -> bool:
        return any(not bar.sections for bar in self.bars_on(page))

    def bars(self, page: Page, section: Section) -> bool:
        return bool(self.bars_on(page)) and not self.barred_lines(page).isdisjoint(section.lines)

    def barred_lines(self, page: Page) -> frozenset[int]:
        """In a translation nothing tells for sure which lines are the barred ones, so all are."""
        key = page.path, page.version
        if key not in self._barred_lines:
            lines: set[int] = set()
            for bar in self.bars_on(page):
                if not bar.sections or self.page_of(bar) != self.pages.get(page.path):
                    lines.update(range(len(page.lines)))
                else:
                    sections = (each for own in bar.sections for each in _sections(page, own))
                    lines.update(index for section in sections for index in section.lines)
            self._barred_lines[key] = frozenset(lines)
        return self._barred_lines[key]

    def page_of(self, bar: Bar) -> Page | None:
        return self._barred_pages[bar.path]

    def standing_of(self, bar: Bar) -> Standing:
        """A bar holds in any case; a change only asks whether it is still needed."""
        page = self.page_of(bar)
        if page is None:
            return Standing.GONE
        return Standing.CURRENT if page_text(page) == bar.page_text else Standing.PAGE_CHANGED

    @cached_property
    def barred_addresses(self) -> frozenset[str]:
        """Of the pages that are barred whole, in the form that `address_of` gives."""
        paths = [p for p, bars in self._bars_by_path.items() if not all(b.sections for b in bars)]
        urls = [self.pages[path].url for path in paths if path in self.pages]
        return frozenset(filter(None, map(address_of, (*paths, *urls))))

    def _found(self, pin: Pin) -> tuple[Standing, Pinned | None]:
        today = datetime.now(UTC).date()
        page = self.pages.get(pin.path)
        # A page that has moved keeps its title.
        namesakes = [page] if page else [p for p in self._searched if p.title == pin.title]
        pages = [each for each in namesakes if each.lines and (each.expires or today) >= today]
        for page in pages:
            for section in whole_sections(page):
                if section_text(page, section) == pin.section_text:
                    return self._standing_at(pin, page, section)
        return Standing.LINES_CHANGED if pages else Standing.GONE, None

    def _standing_at(self, pin: Pin, page: Page, section: Section) -> tuple[Standing, Pinned]:
        lines = section.lines if page.is_reviewed else [section.lines[i] for i in pin.offsets]
        pinned = Pinned(page, section, tuple(lines))
        if self.bars(page, section):
            return Standing.BARRED, pinned
        is_same = page.path == pin.path and page_text(page) == pin.page_text
        return Standing.CURRENT if is_same else Standing.PAGE_CHANGED, pinned

    @cached_property
    def _searched(self) -> Sequence[Page]:
        return searched_pages(self.pages)

    @cached_property
    def _barred_pages(self) -> dict[str, Page | None]:
        return {
            path: self.pages.get(path) or self._moved(bar)
            for path, bar in self.decisions.bars.items()
        }

    @cached_property
    def _bars_by_path(self) -> dict[str, list[Bar]]:
        bars: dict[str, list[Bar]] = {}
        for bar in self.decisions.bars.values():
            page = self.page_of(bar)
            now = (page.path, *page.translations.values()) if page else ()
            for path in {bar.path, *bar.translations, *now}:
                bars.setdefault(path, []).append(bar)
        return bars

    @cached_property
    def _line_digests(self) -> list[tuple[Page, set[str]]]:
        return [(page, {text_digest(line.text) for line in page.lines}) for page in self._searched]

    def _moved(self, bar: Bar) -> Page | None:
        """The page that has most of its lines in common with the barred one."""
        shares = [
            (len(lines.intersection(bar.lines)) / max(len(lines), len(bar.lines)), page)
            for page, lines in self._line_digests
        ]
        share, page = max(shares, key=lambda pair: pair[0], default=(0, None))
        return page if 2 * share >= 1 else None


def address_of(url: str) -> str:
    """A guide's pages are linked under several hosts, so only the path tells."""
    try:
        return unquote(urlsplit(url).path).strip("/").casefold()
    except ValueError:
        return ""


def _sections(page: Page, barred: BarredSection) -> Iterator[Section]:
    """Wherever its lines have gone, and whatever stands under its heading now."""
    sections = whole_sections(page)
    has_same = any(section.id == barred.id for section in sections)
    for section in sections:
        is_it = section.id == barred.id if has_same else section.headings == barred.headings
        if is_it or any(text_digest(page.lines[i].text) in barred.lines for i in section.lines):
            yield section
