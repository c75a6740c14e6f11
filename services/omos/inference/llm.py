"""One small interface to an LLM server, OpenAI-style or Text Generation Inference."""

import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol
from urllib.parse import urlsplit

from omos.remote import Fault, JsonService, RemoteError, call_within, fault_of_status

_SERVICE = "The LLM server"
_REASONING = re.compile(r"\A(?:.*</think>|\s*<think>.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Turn:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Completion:
    # Without a reasoning model's thoughts.
    text: str
    # Whether the token limit ended it, not the model.
    cut_off: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmServer:
    url: str
    model: str | None = None
    key: str | None = None
    timeout_seconds: float = 20


class Llm(Protocol):
    @property
    def model(self) -> str:
        """The configured model's name, for version strings."""

    def complete(
        self, turns: Sequence[Turn], max_tokens: int, seconds: float | None = None
    ) -> Completion:
        """Decode greedily, or raise RemoteError. `seconds` replaces the configured time-out."""


class OpenAiStyleLlm:
    def __init__(self, server: LlmServer) -> None:
        self.model = server.model or "default"
        self._server = server
        self._service = JsonService(_SERVICE, server.key)

    def complete(
        self, turns: Sequence[Turn], max_tokens: int, seconds: float | None = None
    ) -> Completion:
        request = _request(self._server, turns, max_tokens)
        seconds = self._server.timeout_seconds if seconds is None else seconds
        return _completion(self._service.call(_chat_url(self._server.url), seconds, request))


class TgiLlm:
    def __init__(self, server: LlmServer) -> None:
        from huggingface_hub import InferenceClient

        self.model = server.model or "default"
        self._server = server
        self._new_client = InferenceClient
        logging.getLogger("huggingface_hub.utils._http").addFilter(_holds_no_request_body)

    def complete(
        self, turns: Sequence[Turn], max_tokens: int, seconds: float | None = None
    ) -> Completion:
        request = _request(self._server, turns, max_tokens)
        limit = self._server.timeout_seconds if seconds is None else seconds
        return _completion(call_within(limit, _SERVICE, lambda: self._send(request, limit)))

    def _send(self, request: dict[str, Any], seconds: float) -> Any:
        from huggingface_hub import errors

        # Given no key, the client would send the operator's Hugging Face token to this server.
        key = self._server.key or "none"
        url = _chat_url(self._server.url)
        try:
            with self._new_client(base_url=url, api_key=key, timeout=seconds) as client:
                return client.chat_completion(**request)
        except errors.InferenceTimeoutError:
            fault = Fault.TIMEOUT
        except errors.HfHubHTTPError as error:
            fault = fault_of_status(error.response.status_code)
        except (ValueError, TypeError):
            fault = Fault.BROKEN
        except Exception:  # Connection faults are those of whichever HTTP library the client uses.
            fault = Fault.UNREACHABLE
        raise RemoteError(_SERVICE, fault)


def _holds_no_request_body(record: logging.LogRecord) -> bool:
    # With HF_DEBUG set, the client logs each request as a curl command.
    return record.levelno > logging.DEBUG


def _chat_url(url: str) -> str:
    """Accept a server's address with or without `/v1` and the route."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if not re.search(r"/v\d\w*(/|$)", path):
        path += "/v1"
    return parts._replace(path=f"{path}/chat/completions").geturl()


def _request(server: LlmServer, turns: Sequence[Turn], max_tokens: int) -> dict[str, Any]:
    model = {"model": server.model} if server.model else {}
    messages = [asdict(turn) for turn in turns]
    return {**model, "messages": messages, "max_tokens": max_tokens, "temperature": 0}


def _completion(reply: Any) -> Completion:
    try:
        choice = reply["choices"][0]
        text = _REASONING.sub("", choice["message"]["content"] or "")
        return Completion(text.strip(), cut_off=choice.get("finish_reason") == "length")
    except (LookupError, TypeError):
        raise RemoteError(_SERVICE, Fault.BROKEN) from None
