"""Settings of the LLM server and the readers that use it."""

from typing import Literal

from pydantic import BaseModel


class LlmSettings(BaseModel):
    reader: Literal["tagger", "llm", "cascade"] = "tagger"
