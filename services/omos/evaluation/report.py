"""An evaluation as one HTML file that needs no script, font or network."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from omos.evaluation.bootstrap import RESAMPLES
from omos.evaluation.result import Evaluation, MarkedLine, RunDetails

_MISTAKES_SHOWN = 50


def as_html(run: RunDetails, evaluation: Evaluation) -> str:
    templates = Environment(
        loader=PackageLoader("omos.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["decimal"] = lambda value: "–" if value is None else f"{value:.1f}"
    templates.filters["runs"] = _runs
    return templates.get_template("report.html").render(
        run=run,
        evaluation=evaluation,
        mistakes=evaluation.mistakes[:_MISTAKES_SHOWN],
        resamples=RESAMPLES,
        today=datetime.now(UTC).date(),
    )


def _runs(lines: Sequence[MarkedLine]) -> Iterator[tuple[str, list[str]]]:
    """Neighbouring lines with the same mark, so that long unmarked stretches can be folded."""
    for mark, run in groupby(lines, key=_mark):
        yield mark, [line.text for line in run]


def _mark(line: MarkedLine) -> str:
    if line.gold:
        return "right" if line.selected else "missed"
    return "wrong" if line.selected else "plain"
