"""Has glibc give back what a server frees."""

import ctypes
import platform

_M_ARENA_MAX = -8
_HEAPS = 2


def share_heaps() -> None:
    """Call it before threads start. Each would get a heap, and keep a model's pass in it: 8 MB."""
    _call("mallopt", _M_ARENA_MAX, _HEAPS)


def give_back_freed_memory() -> None:
    """Loading a model or indexing a guide frees tens of megabytes."""
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None)[function](*arguments)
