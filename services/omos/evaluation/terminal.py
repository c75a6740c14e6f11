"""An evaluation as tables in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from omos.evaluation.result import Breakdown, Evaluation, RunDetails


def print_tables(run: RunDetails, evaluation: Evaluation) -> None:
    # Names of files and kinds are people's text, not markup.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(f"omos eval {run.command}: {run.dataset}", style="bold")
    for name, value in {"questions": evaluation.count, **run.conditions}.items():
        console.print(f"{name}: {value}", style="dim")
    table = _table(
        Column(""), Column("Metric", no_wrap=True), _number("%"), _number("95% interval")
    )
    for figure in evaluation.figures:
        interval = f"{figure.low:.1f} to {figure.high:.1f}"
        table.add_row(figure.label, figure.name, f"{figure.value:.1f}", interval)
    console.print(table)
    for breakdown in evaluation.breakdowns:
        console.print(breakdown.title, style="bold")
        if breakdown.note:
            console.print(breakdown.note, style="dim")
        console.print(_breakdown_table(breakdown))


def _breakdown_table(breakdown: Breakdown) -> Table:
    # One word a line keeps the widest table within 80 columns.
    headers = (label.replace(" ", "\n") for label in breakdown.columns.values())
    table = _table(Column("", overflow="fold"), _number("n"), *map(_number, headers))
    for group in breakdown.groups:
        values = ("-" if value is None else f"{value:.1f}" for value in group.values)
        table.add_row(group.name, str(group.count), *values)
    return table


def _table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)


def _number(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)
