"""Tells every gateway that something has changed, through Redis or else by the clock."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from uuid import uuid4

from redis import RedisError
from redis.client import PubSub

from omos.jobs.broker import open_redis
from omos.jobs.outbox import Outbox
from omos.jobs.work import Sweep
from omos.monitoring.cluster_metrics import REDIS_UP
from omos.store.signals import LocalChanges

_CHANNEL = "omos.changes"
_PING_SECONDS = 1
_SILENCE_SECONDS = 3


class RedisChanges(LocalChanges):
    """Publishes to all processes. To hear the others, run `listening_sweeps`."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._redis = open_redis(url)
        self._origin = uuid4().hex
        self._outbox = Outbox("changes", self._send)
        self._is_listening = False

    def publish(self, topic: str) -> None:
        super().publish(topic)
        self._outbox.put(topic)

    def listening_sweeps(self, stopping: threading.Event) -> list[Sweep]:
        return [
            Sweep("changes", _PING_SECONDS, lambda: self._listen(stopping)),
            Sweep("changes without Redis", _SILENCE_SECONDS, self._wake_all_while_deaf),
        ]

    def close(self) -> None:
        self._outbox.close()

    def _send(self, topics: Sequence[str]) -> None:
        self._redis.publish(_CHANNEL, " ".join([self._origin, *topics]))

    def _listen(self, stopping: threading.Event) -> None:
        with suppress(RedisError), self._redis.pubsub() as subscription:
            subscription.subscribe(_CHANNEL)
            while not stopping.is_set() and self._hears(subscription):
                self._is_listening = True
                REDIS_UP.set(1)
        self._is_listening = False
        REDIS_UP.set(0)

    def _hears(self, subscription: PubSub) -> bool:
        message = subscription.get_message(timeout=_PING_SECONDS)
        if message is None:
            # A frozen Redis keeps the connection open, so only a ping tells it from a quiet one.
            subscription.ping()
            message = subscription.get_message(timeout=_SILENCE_SECONDS)
        if message is None:
            return False
        if message["type"] == "subscribe":
            # What was published before this moment is lost.
            self.wake_all()
        elif message["type"] == "message":
            origin, *topics = message["data"].split()
            for topic in topics if origin != self._origin else ():
                super().publish(topic)
        return True

    def _wake_all_while_deaf(self) -> None:
        if not self._is_listening:
            self.wake_all()
