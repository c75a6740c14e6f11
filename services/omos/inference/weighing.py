"""Weighs named signals into one log-odds. `omos train --recipe` fits every weight."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from omos.domain import InputError
from omos.files import read_own_json

_Fitted = TypeVar("_Fitted")


@dataclass(frozen=True, slots=True)
class Weighing:
    weights: Mapping[str, float]
    bias: float = 0

    def __call__(self, signals: Mapping[str, Any]) -> Any:
        """Numbers give a number, and arrays an array. A signal that is missing counts as 0."""
        return self.bias + sum(w * signals.get(name, 0) for name, w in self.weights.items())


def save_fitted(fitted: object, file: Path) -> None:
    file.write_bytes(TypeAdapter(type(fitted)).dump_json(fitted, indent=2) + b"\n")


def load_fitted(kind: type[_Fitted], file: Path) -> _Fitted:
    try:
        return TypeAdapter(kind).validate_python(read_own_json(file))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"Correct {place} in {file}: {first['msg']}.") from error
