"""Settings of the LLM server and the readers that use it."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, HttpUrl

from omos.settings.keys import ServiceKey


def _as_number(value: object) -> object:
    return int(value) if isinstance(value, str) and value.strip().isdecimal() else value


class LlmSettings(BaseModel):
    """The LLM server."""

    reader: Literal["tagger", "llm", "cascade"] = "tagger"
    """Who chooses the lines: the local model, the LLM, or the local model with the LLM's
    approval."""
    llm_url: HttpUrl | None = None
    """The server's address, with or without `/v1`."""
    llm_api: Literal["openai", "tgi"] = "openai"
    """`openai` suits any server with OpenAI's chat route. `tgi` is for Text Generation Inference,
    and does not work with `HF_HUB_OFFLINE`."""
    llm_model: str | None = None
    """The model's name, for servers that ask for one."""
    llm_key: ServiceKey | None = None
    """Sent as a bearer token."""
    llm_timeout_seconds: float = Field(default=20, gt=0, le=3600)
    """The deadline of each of the reader's calls."""
    llm_reasoning_effort: str | None = Field(default=None, pattern=r"^[a-z]{1,20}$")
    """Sent as `reasoning_effort`, such as `low`. Lower it if a reasoning model misses its
    deadline."""
    llm_examples: Annotated[Literal[0, 5], BeforeValidator(_as_number)] = 5
    """How many worked examples the reader's prompt has. They are model-written."""
    llm_page_characters: int = Field(default=6000, ge=500)
    """A longer page is read in overlapping windows of this size."""
    llm_reply_tokens: int = Field(default=128, ge=8)
    """The tokens allowed beyond what a reply needs."""
