"""The local model, watched over by a daemon thread.

It lives in a process of its own. In this one, a hanging download would hold up the exit, loading
would race with the reader's and the retriever's models, and nothing could enforce a deadline.
"""

import itertools
import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import IO

from omos.language import languages
from omos.remote import Fault, RemoteError
from omos.translator.model_files import is_on_disk

_log = logging.getLogger(__name__)

_SERVICE = "The local translation model"
_LOADING = f"{_SERVICE} is still loading."
_STOPPED = f"{_SERVICE} has stopped; check that there is enough free memory."
_FIRST_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 3600
# Loading from disk takes under a minute; this only ends the wait for a process that is stuck.
_LONGEST_LOAD_SECONDS = 600
# The model stops this much early, so that the texts that it has finished still arrive in time.
_REPLY_SHARE = 0.1


class LocalBackend:
    """Loads on first use, waits for that and never downloads, unless `start` is called."""

    name = "local"

    def __init__(self, model: str) -> None:
        self._model = model
        self._obstacle: str | None = None
        self._targets: dict[str, list[str]] = {}
        self._started = False
        self._settled = threading.Event()
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._requests: IO[str] | None = None
        self._replies: dict[int, Future[list[str]]] = {}
        self._numbers = itertools.count()
        self._callers_wait = True

    def start(self) -> None:
        """Download and load in the background. Until that is done, no pair is supported."""
        self._callers_wait = False
        self._start_once()

    def await_loading(self) -> None:
        self._settled.wait(_LONGEST_LOAD_SECONDS)

    def close(self) -> None:
        """End the model's process, which otherwise ends with this one."""
        self._closed.set()
        with self._lock, suppress(OSError):
            if self._requests:
                self._requests.close()

    def obstacle(self) -> str | None:
        if not self._started and not is_on_disk(self._model):
            return f"{_SERVICE} {self._model} is not on disk; `omos serve` downloads it."
        return self._obstacle

    def supports(self, source: str, target: str) -> bool:
        if self._callers_wait and (self._started or is_on_disk(self._model)):
            self._start_once()
            self.await_loading()
        return languages.base(target) in self._targets.get(languages.base(source), ())

    def translate(
        self, texts: Sequence[str], source: str, target: str, seconds: float
    ) -> list[str]:
        if not self.supports(source, target):
            raise RemoteError(_SERVICE, Fault.REJECTED)
        number = next(self._numbers)
        reply = self._replies[number] = Future[list[str]]()
        deadline = time.time() + seconds * (1 - _REPLY_SHARE)
        request = {
            "number": number,
            "texts": list(texts),
            "source": languages.base(source),
            "target": languages.base(target),
            "deadline": deadline,
        }
        try:
            with self._lock:
                print(json.dumps(request), file=self._requests, flush=True)
            translations = reply.result() if wait([reply], seconds).done else []
        except (OSError, ValueError):
            raise RemoteError(_SERVICE, Fault.BROKEN) from None
        finally:
            self._replies.pop(number, None)
        if not translations or (not any(translations) and time.time() >= deadline):
            raise RemoteError(_SERVICE, Fault.TIMEOUT)
        return translations

    def _start_once(self) -> None:
        with self._lock:
            if not self._started:
                self._started, self._obstacle = True, _LOADING
                threading.Thread(target=self._watch, name="translation-model", daemon=True).start()

    def _watch(self) -> None:
        pause = _FIRST_RETRY_SECONDS
        while not self._closed.is_set():
            problem = self._run_process()
            if problem != self._obstacle and not self._closed.is_set():
                _log.warning("%s The chat goes on without this translator.", problem)
            self._targets, self._obstacle = {}, problem
            self._settled.set()
            for number in list(self._replies):
                if reply := self._replies.pop(number, None):
                    reply.set_exception(RemoteError(_SERVICE, Fault.BROKEN))
            self._closed.wait(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)

    def _run_process(self) -> str:
        """Serve until the process ends, and return why it did."""
        # -P keeps the current folder off the import path.
        command = [sys.executable, "-P", "-m", "omos.translator.model_process", self._model]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        problem = _STOPPED
        # Its error output is dropped, since a library's message may quote the text.
        with (
            suppress(OSError, ValueError),
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, text=True) as child,
        ):
            self._requests = child.stdin
            if self._closed.is_set():
                return problem
            for line in child.stdout or ():
                problem = self._receive(line) or problem
        return problem

    def _receive(self, line: str) -> str | None:
        match json.loads(line):
            case {"problem": str(problem)}:
                return problem
            case {"downloading": True}:
                _log.info("Downloading the translation model %s in the background.", self._model)
            case {"targets": targets}:
                self._targets, self._obstacle = targets, None
                self._settled.set()
                _log.info("The translation model %s is ready.", self._model)
            case {"number": number, "texts": texts} if reply := self._replies.pop(number, None):
                reply.set_result(texts)
        return None
