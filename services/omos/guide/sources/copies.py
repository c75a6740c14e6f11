"""Chooses among the exports in one folder, where a second download lies beside the first.

The newer one goes by the dates of the pages, then by the file's time. If it repeats at least half
of the older one's pages in a language, the others count as deleted.
"""

import logging
from collections import Counter
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from omos.domain import Page

_log = logging.getLogger(__name__)


def newest_pages(exports: Mapping[Path, list[Page]]) -> list[Page]:
    """Each page from the newest file that has it.

    A file that a newer one mostly repeats is an earlier copy, and its other pages were deleted.
    """
    counts = Counter(path for pages in exports.values() for path in {page.path for page in pages})

    def newness(file: Path) -> tuple[date, float, int, Path]:
        shared = (page.updated for page in exports[file] if counts[page.path] > 1)
        # Copying resets the time of a file, but not the dates of its pages. A browser numbers
        # the later download, which makes its name longer.
        edited = max(filter(None, shared), default=date.min)
        return edited, file.stat().st_mtime, len(file.name), file

    kept: dict[str, Page] = {}
    for file in sorted(exports, key=newness, reverse=True):
        pages = {page.path: page for page in exports[file]}
        # By language, since a newer file need not hold all those of an older one.
        sizes = Counter((page.region, page.language) for page in pages.values())
        repeated = Counter((p.region, p.language) for path, p in pages.items() if path in kept)
        if repeated:
            _log.warning("A newer export in the folder takes the place of pages in %s.", file)
        for path, page in pages.items():
            if 2 * repeated[page.region, page.language] < sizes[page.region, page.language]:
                kept.setdefault(path, page)
    return [page for pages in exports.values() for page in pages if kept.get(page.path) is page]
