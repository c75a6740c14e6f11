"""The local model, watched over by a daemon thread.

It lives in a process of its own. In this one, a hanging download would hold up the exit, and a
model that runs out of memory would take the chat with it.

No question waits for its download. A model on disk is waited for, and a worker is unready until it
has loaded, so that a rolling update brings no untranslated answers.
"""

import itertools
import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

from omos.deadlines import seconds_left
from omos.language import languages
from omos.remote import Fault, RemoteError
from omos.translator.backend import LATE_SECONDS, KeepLate
from omos.translator.model_files import is_on_disk
from omos.translator.model_queue import Progress, Request

_log = logging.getLogger(__name__)

_SERVICE = "The local translation model"
_LOADING = f"{_SERVICE} is still loading."
_STOPPED = f"{_SERVICE} has stopped; check that there is enough free memory."
_FIRST_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 3600
# This only ends the wait for a process that is stuck.
_LONGEST_LOAD_SECONDS = 600


@dataclass(slots=True)
class _Reply:
    translations: dict[str, str] = field(default_factory=dict)
    # Set once nobody waits any more.
    late: KeepLate | None = None
    is_broken: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class LocalBackend:
    """Loads on first use, waits for that and never downloads, unless `start` is called."""

    name = "local"

    def __init__(self, model: str, cache_dir: Path | None = None) -> None:
        self._model = model
        self._cache_dir = cache_dir
        self._awaits_first_load = False
        self._obstacle: str | None = None
        self._targets: dict[str, list[str]] = {}
        self._started = False
        self._settled = threading.Event()
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._requests: IO[str] | None = None
        self._replies: dict[int, _Reply] = {}
        self._replies_lock = threading.Lock()
        self._numbers = itertools.count()
        self._callers_wait = True

    def start(self) -> None:
        """Download and load in the background. Texts wait for a model on disk, not for more."""
        self._awaits_first_load = is_on_disk(self._model)
        self._callers_wait = False
        self._start_once()

    def await_loading(self) -> None:
        self._settled.wait(_LONGEST_LOAD_SECONDS)

    def is_ready(self) -> bool:
        """False until a model that was on disk at the start has loaded."""
        return not self._awaits_first_load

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
        # Which languages it has is known only once it has loaded.
        is_about_to_load = self._awaits_first_load and not self._settled.is_set()
        return is_about_to_load or self._has(source, target)

    def translate(
        self,
        texts: Sequence[str],
        source: str,
        target: str,
        seconds: float,
        late: KeepLate | None = None,
    ) -> list[str]:
        may_have_pair = self.supports(source, target)
        deadline = time.time() + seconds_left(seconds)
        if may_have_pair:
            self._settled.wait(deadline - time.time())
        if not self._has(source, target):
            raise RemoteError(_SERVICE, Fault.REJECTED)
        pair = languages.base(source), languages.base(target)
        expiry = deadline + LATE_SECONDS if late else deadline
        reply = self._send(Request(next(self._numbers), list(texts), *pair, deadline, expiry))
        reply.ended.wait(deadline - time.time())
        with self._replies_lock:
            reply.late, in_time = late, dict(reply.translations)
        if texts and not in_time:
            raise RemoteError(_SERVICE, Fault.BROKEN if reply.is_broken else Fault.TIMEOUT)
        return [in_time.get(text, "") for text in texts]

    def _has(self, source: str, target: str) -> bool:
        return languages.base(target) in self._targets.get(languages.base(source), ())

    def _send(self, request: Request) -> _Reply:
        reply = self._replies[request.number] = _Reply()
        try:
            with self._lock:
                print(json.dumps(asdict(request)), file=self._requests, flush=True)
        except (OSError, ValueError):
            self._replies.pop(request.number, None)
            raise RemoteError(_SERVICE, Fault.BROKEN) from None
        return reply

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
                    reply.is_broken = True
                    reply.ended.set()
            self._closed.wait(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)

    def _run_process(self) -> str:
        """Serve until the process ends, and return why it did."""
        # -P keeps the current folder off the import path.
        command = [sys.executable, "-P", "-m", "omos.translator.model_process", self._model]
        command.append(str(self._cache_dir or ""))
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
                self._awaits_first_load = False
                self._settled.set()
                _log.info("The translation model %s is ready.", self._model)
            case {"number": _} as progress:
                self._note(Progress(**progress))
        return None

    def _note(self, progress: Progress) -> None:
        reply = self._replies[progress.number]
        with self._replies_lock:
            reply.translations |= progress.translations
            late = reply.late
        if late:
            for text, translation in progress.translations.items():
                late(text, translation)
        if progress.is_last:
            del self._replies[progress.number]
            reply.ended.set()
