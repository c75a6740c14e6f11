"""Settings of the LLM server and the readers that use it."""

from pydantic import BaseModel


class LlmSettings(BaseModel):
    pass
