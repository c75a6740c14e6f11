"""Settings of the retriever and the local reader."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel, Field, PositiveInt

from omos.domain import Mode


class AnsweringSettings(BaseModel):
    """Answering."""

    mode: Mode = Mode.CAUTIOUS
    """`cautious` passes more questions to counselors than `balanced`, and quotes fewer wrong
    lines."""
    weights: Path | None = None
    """A folder that `omos train --recipe` wrote, in place of all shipped weights and thresholds."""
    reader_weights: Path | None = None
    """A folder that `omos train` wrote, in place of the reader's weights alone."""
    models_dir: Path | None = None
    """A folder that `omos models pull --to` filled. Without it, models are downloaded from Hugging
    Face once."""
    indexed_regions: PositiveInt = 20
    """How many regions a process keeps indexed. The one asked longest ago makes room."""
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("omos"))
    """Holds what makes a start quick, and nothing that a newcomer wrote. It may be deleted. By
    default `~/.cache/omos` on Linux."""
