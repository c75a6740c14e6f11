"""`omos train`: fine-tunes the tagger."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from omos.domain import InputError


def train(
    files: Annotated[list[Path], typer.Argument(help="Labelled questions in OMoS-QA's format.")],
    out: Annotated[Path, typer.Option(help="The folder for the weights and the checkpoint.")],
    calibrate: Annotated[
        list[Path] | None,
        typer.Option(help="Questions to choose thresholds on. Default: 15% of the pages."),
    ] = None,
    start: Annotated[
        str, typer.Option(help="`shipped`, `base` (the public model) or an earlier run's folder.")
    ] = "shipped",
    epochs: Annotated[int, typer.Option(min=1)] = 1,
    seed: int = 0,
) -> None:
    """Fine-tune the reader. Run the same command again to resume after an interruption."""
    from omos.evaluation.dataset import read_examples
    from omos.settings import load_settings
    from omos.training.topics import Topic, group_translations

    def topics(paths: list[Path]) -> list[Topic]:
        return group_translations(example for path in paths for example in read_examples(path))

    settings = load_settings()
    training, held_out = topics(files), topics(calibrate or [])
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out} cannot be made ({error.strerror}); choose another.") from error

    from omos.models import fetch_model
    from omos.reader.tagger import SHIPPED_WEIGHTS
    from omos.training import run
    from omos.wiring.models import reader_base_model
    from omos.wiring.training import build_ranker

    if not held_out:
        training, held_out = run.hold_out(training, seed)
    this_run = run.Run(
        base_model=fetch_model(reader_base_model(settings)),
        start={"shipped": SHIPPED_WEIGHTS, "base": None}.get(start, Path(start)),
        out=out,
        epochs=epochs,
        seed=seed,
    )
    run.train(this_run, training, held_out, build_ranker(settings))
    print(f"Done. To answer with these weights, set OMOS_READER_WEIGHTS={out}", file=sys.stderr)
