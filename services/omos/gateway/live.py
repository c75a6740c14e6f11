"""Server-sent events that only say "look again", and so can be lost without harm."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from omos.deadlines import own_deadline
from omos.gateway.backend import Backend
from omos.store.database import DatabaseUnavailableError

# Proxies close silent connections, commonly after 30 or 60 seconds.
_HEARTBEAT_SECONDS = 15
# A stream outlives its request's deadline.
_CHECK_SECONDS = 4


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


def wake_ups(
    backend: Backend,
    topics: Sequence[str],
    is_allowed: Callable[[], bool],
    aside: Sequence[str] = (),
) -> EventStream:
    """A `changed` event at once and at each change, until `is_allowed` is false.

    The topics in `aside` concern only a page's margin, and give an event of that name.
    """
    names = dict.fromkeys(aside, "aside") | dict.fromkeys(topics, "changed")
    return EventStream(_events(backend, names, is_allowed), headers={"X-Accel-Buffering": "no"})


def _event(name: str) -> str:
    return f"event: {name}\ndata: {{}}\n\n"


async def _events(
    backend: Backend, names: Mapping[str, str], is_allowed: Callable[[], bool]
) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    changed = asyncio.Event()
    pending: set[str] = set()

    def note(name: str) -> None:
        pending.add(name)
        changed.set()

    with ExitStack() as subscriptions, suppress(DatabaseUnavailableError):
        for topic, name in names.items():
            wake = partial(loop.call_soon_threadsafe, note, name)
            subscriptions.enter_context(backend.database.changes.subscribe(topic, wake))
        # Covers what changed between the client's last read and this subscription.
        yield _event("changed")
        quiet_since = loop.time()
        while not backend.closing.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await changed.wait()
            if changed.is_set():
                changed.clear()
                while pending:
                    yield _event(pending.pop())
                with own_deadline(_CHECK_SECONDS):
                    if not await run_in_threadpool(is_allowed):
                        return
                quiet_since = loop.time()
            elif loop.time() - quiet_since >= _HEARTBEAT_SECONDS:
                yield ": still here\n\n"
                quiet_since = loop.time()
