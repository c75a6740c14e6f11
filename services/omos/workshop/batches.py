"""Runs many calls to the model side by side. One bad reply costs one item."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from omos.progress import track
from omos.remote import Fault, RemoteError
from omos.workshop.prompts import UnusableReplyError

# No later item would fare better.
_FATAL = frozenset({Fault.UNREACHABLE, Fault.UNAUTHORIZED, Fault.NOT_FOUND, Fault.QUOTA})
_MOST_FAULTS_IN_A_ROW = 10
_PAUSES_SECONDS = (1, 4, 15)

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(slots=True)
class BatchTally:
    done: int = 0
    unusable: int = 0
    faults: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)


def run_batch(
    items: Sequence[_Item],
    work: Callable[[_Item], _Result],
    tally: BatchTally,
    *,
    description: str,
    concurrency: int,
) -> Iterator[tuple[_Item, _Result | None]]:
    """Yield each result as it arrives, and None for an unusable reply.

    An item on which the server fails is only counted, so that the next run takes it up again.
    """
    faults_in_a_row = 0
    # Unlike an executor's, this pool's threads do not hold up the exit after Ctrl-C.
    with ThreadPool(concurrency) as pool:
        results = pool.imap_unordered(partial(_attempt, work), items)
        for item, result in track(results, description, total=len(items)):
            if isinstance(result, RemoteError):
                tally.faults += 1
                faults_in_a_row += 1
                if result.fault in _FATAL or faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                    raise result
                continue
            faults_in_a_row = 0
            tally.done += result is not None
            tally.unusable += result is None
            yield item, result


def _attempt(
    work: Callable[[_Item], _Result], item: _Item
) -> tuple[_Item, _Result | RemoteError | None]:
    pauses = iter(_PAUSES_SECONDS)
    while True:
        try:
            return item, work(item)
        except UnusableReplyError:
            return item, None
        except RemoteError as error:
            if error.fault is not Fault.RATE_LIMITED or not (pause := next(pauses, 0)):
                return item, error
            time.sleep(pause)
