"""`omos doctor`."""

from pathlib import Path
from typing import Annotated

import typer


def doctor(
    data_dir: Annotated[Path | None, typer.Option(help="Where the database is kept.")] = None,
) -> None:
    """Check settings, database, broker, models, translators and guides. Changes nothing."""
    import logging

    from omos.wiring.doctor import Severity, examine_installation

    # Whatever the parts would log stands in a finding.
    logging.getLogger("omos").addHandler(logging.NullHandler())
    colours = {Severity.OK: "green", Severity.NOTE: "yellow", Severity.FAULT: "red"}
    has_fault = False
    for part, (verdict, text) in examine_installation(data_dir):
        typer.echo(f"{typer.style(f'{verdict:5}', fg=colours[verdict])}  {part:11}  {text}")
        has_fault |= verdict is Severity.FAULT
    raise typer.Exit(1 if has_fault else 0)
