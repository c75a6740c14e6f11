"""Logs as JSON lines on stderr: ids and timings, never what a person wrote."""

import json
import logging
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

_fields: ContextVar[Mapping[str, object] | None] = ContextVar("log_fields", default=None)


@contextmanager
def log_fields(**fields: object) -> Iterator[None]:
    """Add the fields to every line that is logged inside. `message_id` follows a message."""
    token = _fields.set({**(_fields.get() or {}), **fields})
    try:
        yield
    finally:
        _fields.reset(token)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage(),
        }
        line |= {name: value for name, value in (_fields.get() or {}).items() if value is not None}
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _places(record.exc_info[1])
        return json.dumps(line, default=str)


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    # Below warnings, libraries log addresses and request bodies.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("omos").setLevel(level.upper())
    # Python would print these two as plain text, a thread's exception with its message.
    logging.captureWarnings(True)
    threading.excepthook = _log_thread_failure


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        logging.getLogger(__name__).error("A thread failed.", exc_info=failure.exc_value)


def _places(error: BaseException, depth: int = 5) -> list[dict[str, object]]:
    """The type and the frames of an exception and its causes. Their texts may quote a message."""
    frames = [
        f"{Path(frame.f_code.co_filename).name}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    causes = _places(error.__cause__, depth - 1) if error.__cause__ and depth else []
    return [{"type": type(error).__name__, "frames": frames}, *causes]
