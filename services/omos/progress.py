"""Progress of long jobs, on stderr so that stdout stays machine-readable."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")


def track(items: Iterable[_Item], description: str, *, total: int | None = None) -> Iterable[_Item]:
    """Yield the items, with a bar once the work has taken a second."""
    bar: Iterable[_Item] = tqdm(items, desc=description, total=total, delay=1, mininterval=1)
    return bar
