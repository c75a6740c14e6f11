"""Sends wake-ups from a thread of its own, so that no request waits for a dead or frozen Redis."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from omos.monitoring.cluster_metrics import REDIS_UP

Item = TypeVar("Item", bound=Hashable)

# What does not fit is dropped: sweeps and polling make up for a lost wake-up.
_CAPACITY = 1000
_RETRY_SECONDS = 1

logger = logging.getLogger(__name__)


class Outbox(Generic[Item]):
    """Equal items that wait are sent once. A batch that fails is sent again, whole."""

    def __init__(self, name: str, send: Callable[[Sequence[Item]], None]) -> None:
        self._name = name
        self._send = send
        self._changed = threading.Condition()
        self._waiting: dict[Item, None] = {}
        self._is_sending = False
        self._is_closed = False
        self.is_failing = False
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def put(self, item: Item) -> None:
        with self._changed:
            if len(self._waiting) < _CAPACITY:
                self._waiting[item] = None
                self._changed.notify_all()

    def close(self) -> None:
        """Give what still waits a moment to leave."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._is_sending), _RETRY_SECONDS)
            self._is_closed = True
            self._changed.notify_all()

    def _run(self) -> None:
        while batch := self._next_batch():
            try:
                self._send(batch)
            except Exception:  # Celery, kombu and redis-py share no root for their faults.
                if not self.is_failing:
                    logger.warning("Redis takes no %s; they are kept.", self._name, exc_info=True)
                self._note(is_failing=True)
                for item in batch:
                    self.put(item)
                time.sleep(_RETRY_SECONDS)
            else:
                self._note(is_failing=False)

    def _next_batch(self) -> list[Item]:
        with self._changed:
            self._is_sending = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            batch = [] if self._is_closed else list(self._waiting)
            self._waiting, self._is_sending = {}, bool(batch)
            return batch

    def _note(self, *, is_failing: bool) -> None:
        self.is_failing = is_failing
        REDIS_UP.set(not is_failing)
