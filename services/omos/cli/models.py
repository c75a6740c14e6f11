"""`omos models`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Download the models ahead of time.", no_args_is_help=True)


@app.command()
def pull(
    to: Annotated[
        Path | None,
        typer.Option(help="A folder to carry elsewhere. Default: OMOS_MODELS_DIR, or the cache."),
    ] = None,
) -> None:
    """Download every model that the settings use, so that OMoS then needs no internet."""
    from omos.settings import load_settings
    from omos.wiring.model_downloads import pull_models

    settings = load_settings(models_dir=to)
    for folder in pull_models(settings):
        print(folder, flush=True)
    if to:
        print(f"To use these models, set OMOS_MODELS_DIR={to.resolve()}", file=sys.stderr)
