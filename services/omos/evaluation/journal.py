"""Keeps the results of an unfinished run, so that the same run can go on after an interruption."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from omos.domain import OmosError
from omos.progress import track

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class Journal:
    folder: Path
    # Everything besides the tasks that a result depends on: settings, pages, model versions.
    # Like the tasks, it is compared by its repr.
    conditions: object

    def replay(
        self,
        tasks: Sequence[_Task],
        work: Callable[[_Task], _Result],
        result_type: type[_Result],
    ) -> list[_Result]:
        """Return one result a task. A finished run leaves nothing behind, so none is reused."""
        inputs = repr((_package_digest(), self.conditions, tasks))
        path = self.folder / f"{hashlib.sha256(inputs.encode()).hexdigest()}.jsonl"
        adapter = TypeAdapter(tuple[int, result_type])  # type: ignore[valid-type]
        results: dict[int, _Result] = {}
        for line in self._open(path):
            # A line that the interruption cut off is simply worked out again.
            with suppress(ValidationError):
                position, result = adapter.validate_json(line)
                results[position] = result
        if results:
            print(f"Resuming after {len(results)} of {len(tasks)} questions.", file=sys.stderr)
        pending = [position for position in range(len(tasks)) if position not in results]
        for position in track(pending, "Evaluating"):
            results[position] = work(tasks[position])
            self._append(path, b"\n" + adapter.dump_json((position, results[position])))
        path.unlink(missing_ok=True)
        return [results[position] for position in range(len(tasks))]

    def _open(self, path: Path) -> list[bytes]:
        self._append(path, b"")
        return path.read_bytes().split(b"\n")

    def _append(self, path: Path, data: bytes) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise OmosError(
                f"Cannot keep the progress in {self.folder} ({error.strerror}); "
                "set OMOS_CACHE_DIR to a writable folder."
            ) from error


def _package_digest() -> str:
    """An edit to the code changes results as surely as a new model, but not the version number."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()
