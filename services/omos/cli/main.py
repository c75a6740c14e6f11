"""Assembles the commands, and turns faults into one sentence and an exit code."""

import gc
import io
import sys
from typing import Annotated

import typer

from omos.cli import (
    accounts,
    ask,
    cluster,
    database,
    doctor,
    evaluate,
    explanations,
    guide,
    models,
    regions,
    serve,
    train,
    workshop,
)
from omos.cli.exits import report
from omos.domain import OmosError

app = typer.Typer(
    help="Online migration counseling without language barriers.",
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks show local variables, and those hold what people wrote.
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata

        print(f"omos {metadata.version('omos')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


app.command()(serve.serve)
app.command(epilog=explanations.ASK)(ask.ask)
app.command(epilog=explanations.TRAIN)(train.train)
app.command()(cluster.gateway)
app.command()(cluster.worker)
app.command()(cluster.setup_link)
app.command()(doctor.doctor)
app.add_typer(database.app, name="db")
app.add_typer(models.app, name="models")
app.add_typer(accounts.app, name="account")
app.add_typer(regions.app, name="region")
app.add_typer(evaluate.app, name="eval")
app.add_typer(guide.app, name="guide")
app.add_typer(workshop.app, name="workshop")


def main() -> None:
    # At the default of 700, looking for garbage among the imports takes a tenth of a start.
    gc.set_threshold(20_000)
    # Answers come in every script, whatever the terminal's locale claims it can show.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except OmosError as error:
        sys.exit(report(error))
