"""Intervals by resampling questions: on sets this small, a few points are noise."""

import random
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from omos.evaluation.result import Figure

RESAMPLES = 1_000
_SEED = 0

_Item = TypeVar("_Item")


def estimate(
    items: Sequence[_Item],
    measure: Callable[[Sequence[_Item]], Mapping[str, float | None]],
    labels: Mapping[str, str],
) -> tuple[Figure, ...]:
    """Return the labelled metrics with 95% percentile intervals, the same on every run.

    `measure` gives None for a share of no questions. Such a figure is 0, and such a resample
    is left out of the interval.
    """
    generator = random.Random(_SEED)
    values = measure(items)
    resamples = [measure(generator.choices(items, k=len(items))) for _ in range(RESAMPLES)]
    figures = []
    for name, label in labels.items():
        spread = [value for resample in resamples if (value := resample[name]) is not None]
        low, *_, high = statistics.quantiles(spread, n=40) if len(spread) > 1 else (0.0, 0.0)
        figures.append(
            Figure(name=name, label=label, value=values[name] or 0.0, low=low, high=high)
        )
    return tuple(figures)


def share(outcomes: Sequence[bool]) -> float | None:
    """The percentage that is true; None of nothing."""
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
