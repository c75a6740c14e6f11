"""Settings of the retriever and the local reader."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel, Field, PositiveInt

from omos.domain import Mode


class AnsweringSettings(BaseModel):
    mode: Mode = Mode.CAUTIOUS
    weights: Path | None = None
    reader_weights: Path | None = None
    models_dir: Path | None = None
    indexed_regions: PositiveInt = 20
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("omos"))
