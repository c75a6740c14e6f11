"""An evaluation as one HTML file that needs no script, font or network."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from omos.evaluation.bootstrap import RESAMPLES
from omos.evaluation.result import Evaluation, Run

_MISTAKES_SHOWN = 50


def as_html(run: Run, evaluation: Evaluation) -> str:
    templates = Environment(
        loader=PackageLoader("omos.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["decimal"] = lambda value: "–" if value is None else f"{value:.1f}"
    return templates.get_template("report.html").render(
        run=run,
        evaluation=evaluation,
        mistakes=evaluation.mistakes[:_MISTAKES_SHOWN],
        resamples=RESAMPLES,
        today=datetime.now(UTC).date(),
    )
