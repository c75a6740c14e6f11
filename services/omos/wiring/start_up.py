"""The order in which a process takes up its duties once its models are loaded."""

import ctypes
import gc
import platform
import threading
from collections.abc import Callable

from omos.jobs.sweeper import start_sweeps
from omos.jobs.work import Handler
from omos.wiring.jobs import Duties


def take_up(
    duties: Duties, add: Callable[[list[Handler]], object], closing: threading.Event
) -> None:
    """Returns when every job can run. The emergency check runs before any guide is indexed."""
    add([handler for handler in duties.handlers if handler.stage.is_urgent])
    for prepare in duties.preparations:
        prepare()
    # What is loaded by now stays, and each search for garbage in it would stall every request.
    gc.freeze()
    _give_back_freed_memory()
    add(duties.handlers)
    start_sweeps(duties.sweeps, closing)


def _give_back_freed_memory() -> None:
    """Loading a model frees some 30 MB, which glibc would keep for the process."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
