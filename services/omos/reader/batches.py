"""Gathers the pages of concurrent questions into one pass of the model."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from threading import Condition, Lock
from typing import Generic, TypeVar

import torch

from omos.reader.windows import WindowedPage

_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class _Request(Generic[_Result]):
    page: WindowedPage
    result: Future[_Result] = field(default_factory=Future)


class Batcher(Generic[_Result]):
    """Has no thread of its own: the callers take turns to run whatever is waiting."""

    def __init__(
        self,
        run: Callable[[Sequence[WindowedPage]], Sequence[_Result]],
        *,
        batch_tokens: int,
        wait_seconds: float,
    ) -> None:
        self._run = run
        self._batch_tokens = batch_tokens
        self._wait_seconds = wait_seconds
        self._waiting: deque[_Request[_Result]] = deque()
        self._arrival = Condition()
        self._turn = Lock()

    def run(self, pages: Sequence[WindowedPage]) -> list[_Result]:
        """One result a page. A page that fails does not fail the others in its batch."""
        requests: list[_Request[_Result]] = [_Request(page) for page in pages]
        with self._arrival:
            self._waiting.extend(requests)
            self._arrival.notify()
        for request in requests:
            while not request.result.done():
                with self._turn:
                    if not request.result.done():
                        self._serve(self._next_batch())
        return [request.result.result() for request in requests]

    def _next_batch(self) -> list[_Request[_Result]]:
        with self._arrival:
            self._arrival.wait_for(
                lambda: _tokens(self._waiting) >= self._batch_tokens, self._wait_seconds
            )
            totals = accumulate(request.page.token_count for request in self._waiting)
            fitting = sum(1 for _ in takewhile(lambda total: total <= self._batch_tokens, totals))
            return [self._waiting.popleft() for _ in range(max(1, fitting))]

    def _serve(self, batch: Sequence[_Request[_Result]]) -> None:
        try:
            results = self._run([request.page for request in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
                return
            if isinstance(error, torch.OutOfMemoryError | MemoryError):
                self._batch_tokens = min(self._batch_tokens, _tokens(batch) // 2)
        else:
            for request, result in zip(batch, results, strict=True):
                request.result.set_result(result)
            return
        # Outside the handler, whose traceback would keep the failed batch's memory in use.
        self._serve(batch[: len(batch) // 2])
        self._serve(batch[len(batch) // 2 :])


def _tokens(requests: Sequence[_Request[_Result]]) -> int:
    return sum(request.page.token_count for request in requests)
