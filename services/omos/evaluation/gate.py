"""Turns an evaluation into a release gate."""

import math
from collections.abc import Collection, Mapping, Sequence

from omos.domain import InputError, OmosError
from omos.evaluation.result import Figure


class GateError(OmosError):
    code = "gate_failed"


def read_minimums(
    demands: Sequence[str], metrics: Collection[str], main_metric: str
) -> dict[str, float]:
    """Read `METRIC=VALUE` or a bare value for the main metric, before any long work starts."""
    by_spelling = {_spelling(name): name for name in metrics}
    minimums: dict[str, float] = {}
    for demand in demands:
        metric, separator, number = demand.rpartition("=")
        name = by_spelling.get(_spelling(metric)) if separator else main_metric
        if name is None:
            raise InputError(
                f'--fail-under knows no metric "{metric}"; choose from {", ".join(metrics)}.'
            )
        minimums[name] = max(_percentage(number), minimums.get(name, 0))
    return minimums


def enforce(minimums: Mapping[str, float], figures: Sequence[Figure]) -> None:
    shortfalls = [
        f"{figure.name} is {figure.value:.2f}, under {minimums[figure.name]:g}"
        for figure in figures
        # Sums of thirds and fifths leave a true 60 at 59.999999999999.
        if figure.name in minimums and round(figure.value, 9) < minimums[figure.name]
    ]
    if shortfalls:
        raise GateError(f"The evaluation fell short: {'; '.join(shortfalls)}.")


def _spelling(metric: str) -> str:
    return metric.strip().lower().replace(".", "_").replace("-", "_")


def _percentage(text: str) -> float:
    try:
        value = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        value = math.nan
    # 0.6 meant as 60% would be a gate that never closes.
    if not (value == 0 or 1 <= value <= 100):
        raise InputError(f'Give --fail-under a percentage from 1 to 100, such as 60, not "{text}".')
    return value
