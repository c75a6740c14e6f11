"""The order in which a process takes up its duties once its models are loaded."""

import gc
import threading
from collections.abc import Callable

from omos.jobs.sweeper import start_sweeps
from omos.jobs.work import Handler, Sweep
from omos.wiring.heap import give_back_freed_memory
from omos.wiring.jobs import Duties

_TRIM_SECONDS = 10


def take_up(
    duties: Duties, add: Callable[[list[Handler]], object], closing: threading.Event
) -> None:
    """Returns when every job can run. The emergency check runs before any guide is indexed."""
    add([handler for handler in duties.handlers if handler.stage.is_urgent])
    for prepare in duties.preparations:
        prepare()
    # What is loaded by now stays, and each search for garbage in it would stall every request.
    gc.freeze()
    add(duties.handlers)
    trimming = Sweep("freed memory", _TRIM_SECONDS, give_back_freed_memory)
    start_sweeps([*duties.sweeps, trimming], closing)
