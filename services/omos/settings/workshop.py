"""Settings of the workshop's calls to the LLM server."""

from pydantic import BaseModel, Field


class WorkshopSettings(BaseModel):
    workshop_concurrency: int = Field(default=4, ge=1, le=64)
    workshop_reply_tokens: int = Field(default=400, ge=8)
    workshop_timeout_seconds: float = Field(default=120, gt=0, le=3600)
