"""Wake-ups between the parts. They carry no text, and losing one costs time, never work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from itertools import chain
from typing import Protocol

QUEUE_TOPIC = "queue"


class Service(StrEnum):
    """The workers that are deployed and scaled apart."""

    TRANSLATOR = "translator"
    RETRIEVER = "retriever"
    READER = "reader"
    LETTERS = "letters"
    HANDOFF = "handoff"


def conversation_topic(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"


class Dispatcher(Protocol):
    def job_ready(self, service: Service, job_id: int) -> None:
        """Wake one of the service's workers, without blocking."""


class Changes(Protocol):
    def publish(self, topic: str) -> None:
        """Wake the topic's subscribers, without blocking."""

    def subscribe(self, topic: str, wake: Callable[[], object]) -> AbstractContextManager[None]:
        """Call `wake`, from any thread, at each change for as long as the context lasts."""


class LocalDispatcher:
    """Wakes the worker threads of this process."""

    def __init__(self) -> None:
        self._ready = {service: threading.Semaphore(0) for service in Service}

    def job_ready(self, service: Service, job_id: int) -> None:
        self.wake(service)

    def wake(self, service: Service) -> None:
        self._ready[service].release()

    def wait(self, service: Service) -> None:
        self._ready[service].acquire()


class LocalChanges:
    """Wakes the subscribers in this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._subscribers: dict[str, list[Callable[[], object]]] = {}

    def publish(self, topic: str) -> None:
        with self._lock:
            for wake in self._subscribers.get(topic, ()):
                wake()

    def wake_all(self) -> None:
        with self._lock:
            for wake in chain.from_iterable(self._subscribers.values()):
                wake()

    @contextmanager
    def subscribe(self, topic: str, wake: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._subscribers.setdefault(topic, []).append(wake)
        try:
            yield
        finally:
            with self._lock:
                self._subscribers[topic].remove(wake)
                if not self._subscribers[topic]:
                    del self._subscribers[topic]
