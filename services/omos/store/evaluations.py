"""Carries scores from `omos eval`, which ends before any scrape, to the gateways' metrics."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from omos.monitoring.evaluation_metrics import EvaluationGauges
from omos.store.database import now
from omos.store.tables.evaluations import last_evaluations
from omos.store.upserts import upsert


def record_evaluation(
    db: Connection, evaluation: str, dataset: str, scores: Mapping[str, float]
) -> None:
    """Replace the scores of this evaluation on this dataset."""
    result = {"scores": dict(scores), "finished_at": now(db)}
    db.execute(
        upsert(db, last_evaluations)
        .values(evaluation=evaluation, dataset=dataset, **result)
        .on_conflict_do_update(index_elements=["evaluation", "dataset"], set_=result)
    )


def measure_evaluations(db: Connection, gauges: EvaluationGauges) -> None:
    for row in db.execute(select(last_evaluations)):
        gauges.show(row.evaluation, row.dataset, row.scores, row.finished_at)
