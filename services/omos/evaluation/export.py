"""An evaluation for other programs: JSON, and Prometheus's text format."""

from datetime import UTC, datetime
from typing import Any

from prometheus_client import CollectorRegistry, generate_latest

from omos.evaluation.result import Breakdown, Evaluation, RunDetails
from omos.monitoring.evaluation_metrics import EvaluationGauges

# Far below the noise, yet fine enough that rounding again to one decimal is safe.
_DECIMALS = 4


def as_json(run: RunDetails, evaluation: Evaluation) -> dict[str, Any]:
    """The figures are plain numbers at the top; what describes them follows."""
    figures: dict[str, Any] = {}
    for figure in evaluation.figures:
        family, _, name = figure.name.rpartition(".")
        (figures.setdefault(family, {}) if family else figures)[name] = _rounded(figure.value)
    return figures | {
        "count": evaluation.count,
        "intervals": {f.name: [_rounded(f.low), _rounded(f.high)] for f in evaluation.figures},
        **{breakdown.name: _groups(breakdown) for breakdown in evaluation.breakdowns},
        "run": {"command": run.command, "dataset": run.dataset, **run.conditions},
    }


def as_prometheus(run: RunDetails, evaluation: Evaluation) -> str:
    registry = CollectorRegistry()
    EvaluationGauges(registry).show(run.command, run.dataset, scores(evaluation), datetime.now(UTC))
    return generate_latest(registry).decode()


def scores(evaluation: Evaluation) -> dict[str, float]:
    return {figure.name: round(figure.value, _DECIMALS) for figure in evaluation.figures}


def _groups(breakdown: Breakdown) -> dict[str, dict[str, float | None]]:
    return {
        group.name: {
            "count": group.count,
            **dict(zip(breakdown.columns, map(_rounded, group.values), strict=True)),
        }
        for group in breakdown.groups
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, _DECIMALS)
