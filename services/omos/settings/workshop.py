"""Settings of the workshop's calls to the LLM server."""

from pydantic import BaseModel, Field


class WorkshopSettings(BaseModel):
    """The workshop."""

    workshop_concurrency: int = Field(default=4, ge=1, le=64)
    """How many calls to the LLM a command makes at a time."""
    workshop_reply_tokens: int = Field(default=400, ge=8)
    """The longest reply. Reasoning models need thousands."""
    workshop_timeout_seconds: float = Field(default=120, gt=0, le=3600)
    """The deadline of each call."""
