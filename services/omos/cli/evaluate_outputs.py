"""The options with which `omos eval` prints, saves and judges its results."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from omos.domain import InputError, OmosError

if TYPE_CHECKING:
    from omos.evaluation.result import Evaluation, RunDetails
    from omos.store.database import Database

_PANEL = "Results"
JsonOption = Annotated[
    bool, Option("--json", help="Print JSON instead of tables.", rich_help_panel=_PANEL)
]
ReportOption = Annotated[
    Path | None,
    Option("--report", help="Write a self-contained HTML report.", rich_help_panel=_PANEL),
]
MetricsOption = Annotated[
    Path | None,
    Option("--save-metrics", help="Write the scores for Prometheus.", rich_help_panel=_PANEL),
]
PredictionsOption = Annotated[
    Path | None,
    Option("--save-predictions", help="Write the selected lines.", rich_help_panel=_PANEL),
]
FailUnderOption = Annotated[
    list[str] | None,
    Option(
        "--fail-under",
        metavar="METRIC=VALUE",
        help="Exit with 1 under this percentage; a bare value is for the main metric. Repeatable.",
        rich_help_panel=_PANEL,
    ),
]


@dataclass(frozen=True, slots=True)
class Outputs:
    as_json: bool
    report: Path | None
    metrics: Path | None
    fail_under: list[str] | None
    predictions: Path | None = None

    def check(
        self, metrics: Collection[str], main_metric: str, inputs: Iterable[Path | None]
    ) -> Mapping[str, float]:
        """Refuse now what would fail after the long run, and return the gate's minimums."""
        from omos.evaluation.gate import read_minimums

        taken = {os.path.realpath(path) for path in inputs if path}
        for path in filter(None, (self.report, self.metrics, self.predictions)):
            if os.path.realpath(path) in taken:
                raise InputError(f"{path} is named twice and would be overwritten; choose another.")
            taken.add(os.path.realpath(path))
            _check_writable(path)
        minimums = read_minimums(self.fail_under or (), metrics, main_metric)
        with _recording_database():
            return minimums

    def publish(
        self, run: "RunDetails", evaluation: "Evaluation", minimums: Mapping[str, float]
    ) -> None:
        """The gate comes last: a failed release needs its report most."""
        from omos.evaluation import export, gate, report, terminal

        if self.as_json:
            print(json.dumps(export.as_json(run, evaluation), indent=2))
        else:
            terminal.print_tables(run, evaluation)
        if self.report:
            save(self.report, report.as_html(run, evaluation))
        if self.metrics:
            save(self.metrics, export.as_prometheus(run, evaluation))
        _record(run, export.scores(evaluation))
        gate.enforce(minimums, evaluation.figures)


def save(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise OmosError(f"Cannot write {path} ({error.strerror}); choose another file.") from error
    print(f"Wrote {path}.", file=sys.stderr)


def _record(run: "RunDetails", scores: Mapping[str, float]) -> None:
    from omos.store.evaluations import record_evaluation

    with _recording_database() as database:
        if database:
            with database.writing() as db:
                record_evaluation(db, run.command, run.dataset, scores)
            print("Recorded the scores for /metrics.", file=sys.stderr)


@contextmanager
def _recording_database() -> "Iterator[Database | None]":
    """The database, if the settings ask for scores to be recorded."""
    from omos.settings import load_settings

    settings = load_settings()
    if not settings.record_evaluations:
        yield None
        return

    from omos.wiring.store import open_database

    database = open_database(settings)
    try:
        yield database
    finally:
        database.engine.dispose()


def _check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.resolve().unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); choose another file.") from error
