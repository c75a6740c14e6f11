"""Metrics of `omos eval`."""

from collections.abc import Mapping
from datetime import datetime

from prometheus_client import REGISTRY, CollectorRegistry, Gauge


class EvaluationGauges:
    def __init__(self, registry: CollectorRegistry) -> None:
        self._scores = Gauge(
            "omos_evaluation_score_percent",
            "The scores of the last evaluation.",
            ["evaluation", "dataset", "metric"],
            registry=registry,
        )
        self._finished = Gauge(
            "omos_evaluation_timestamp_seconds",
            "When the last evaluation finished.",
            ["evaluation", "dataset"],
            registry=registry,
        )

    def show(
        self, evaluation: str, dataset: str, scores: Mapping[str, float], finished_at: datetime
    ) -> None:
        for metric, percent in scores.items():
            self._scores.labels(evaluation, dataset, metric).set(percent)
        self._finished.labels(evaluation, dataset).set(finished_at.timestamp())


# Read from the database at each scrape, so every gateway reports the same values.
LAST_EVALUATIONS = EvaluationGauges(REGISTRY)
