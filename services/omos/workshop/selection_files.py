"""Merges two files of selections, each of the form `{"<id>": [line numbers]}`."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from omos.domain import InputError
from omos.files import read_json
from omos.workshop.agreement import Pair

_LINES = TypeAdapter(frozenset[NonNegativeInt])


@dataclass(frozen=True, slots=True, kw_only=True)
class Merged:
    answers: dict[str, tuple[int, ...]]
    disputed: int
    # Questions that only one of the two answered.
    unpaired: int


def merge_files(first_file: Path, second_file: Path) -> Merged:
    first, second = _read_selections(first_file), _read_selections(second_file)
    pairs = {key: Pair(lines, second[key]) for key, lines in first.items() if key in second}
    answers = {key: pair.answer for key, pair in pairs.items() if pair.agrees}
    return Merged(
        answers=answers,
        disputed=len(pairs) - len(answers),
        unpaired=len(first.keys() ^ second.keys()),
    )


def _read_selections(path: Path) -> dict[str, frozenset[int]]:
    content = read_json(path)
    if not isinstance(content, dict):
        raise InputError(f'Write {path} as one JSON object of the form {{"<id>": [line numbers]}}.')
    return {key.strip(): _lines(value, key, path) for key, value in content.items()}


def _lines(value: object, key: str, path: Path) -> frozenset[int]:
    if isinstance(value, list) and not any(isinstance(number, bool) for number in value):
        try:
            return _LINES.validate_python(value)
        except ValidationError:
            pass
    raise InputError(
        f"Write the selection for question {key} in {path} as a list of "
        "line numbers from 0, or [] for no answer."
    )
