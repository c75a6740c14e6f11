"""Converts a file in a process of its own, which a time and a memory limit can end.

A small file can unpack to gigabytes or crash a native library, and PDFium is not thread-safe.
None of that may reach a process that answers emergencies.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from importlib.util import resolve_name
from typing import Any

from omos.domain import InputError

MAX_SECONDS = 30
_MAX_MEMORY_BYTES = 1_000_000_000

DAMAGED = "is damaged or incomplete; save or download it again"
ENCRYPTED = "is protected by a password; save a copy without one"
TOO_DEMANDING = "takes too much time or memory to read; split it, or save it again"


def convert(module: str, data: bytes, *arguments: str, seconds: float | None = None) -> Any:
    """What that module makes of the file. The caller names the file in a fault."""
    try:
        process = subprocess.run(
            [sys.executable, "-P", "-m", resolve_name(module, __package__), *arguments],
            input=data,
            capture_output=True,
            timeout=MAX_SECONDS if seconds is None else seconds,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise InputError(TOO_DEMANDING) from None
    if process.returncode < 0:
        raise InputError(TOO_DEMANDING)
    process.check_returncode()
    reply = json.loads(process.stdout)
    if "fault" in reply:
        raise InputError(reply["fault"])
    return reply["result"]


def serve(converter: Callable[..., object]) -> None:
    """The other end of `convert`."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        reply = {"result": converter(sys.stdin.buffer.read(), *sys.argv[1:])}
    except InputError as error:
        reply = {"fault": str(error)}
    except MemoryError:
        reply = {"fault": TOO_DEMANDING}
    except Exception:  # The libraries raise whatever a broken part happens to cause.
        reply = {"fault": DAMAGED}
    json.dump(reply, sys.stdout)
