"""Settings of the gateway, the store and the job runner."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field


class ServingSettings(BaseModel):
    data_dir: Path = Field(default_factory=lambda: user_data_path("omos"))
