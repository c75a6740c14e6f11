"""Progress of long jobs, on stderr so that stdout stays machine-readable."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")

_log = logging.getLogger(__name__)


class _AsLogLines:
    def write(self, text: str) -> None:
        if line := text.strip():
            _log.info("%s", line)

    def flush(self) -> None:
        """Each line has left already."""


def track(items: Iterable[_Item], description: str, *, total: int | None = None) -> Iterable[_Item]:
    """Yield the items, with a bar once the work has taken a second."""
    # A bar that redraws itself would break up the JSON lines that a log collector reads.
    if _log.isEnabledFor(logging.INFO) and not sys.stderr.isatty():
        log = _AsLogLines()
        return tqdm(items, description, total, file=log, delay=1, mininterval=1, ncols=0)
    return tqdm(items, description, total, delay=1, mininterval=1)
