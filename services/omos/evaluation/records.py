"""Checks the records of an input file, and names the one at fault."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from omos.domain import InputError

_Record = TypeVar("_Record", bound=BaseModel)


def checked_record(model: type[_Record], value: object, place: str) -> _Record:
    """Return the record, or refuse it; `place` says where it is ("line 3 of messages.jsonl")."""
    if not isinstance(value, dict):
        raise InputError(f"Write {place} as a JSON object.")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = first["loc"][0]
        if first["type"] == "missing":
            raise InputError(f'Add the missing "{field}" to {place}.') from error
        problem = first["msg"].removeprefix("Value error, ")
        raise InputError(
            f'Correct "{field}" in {place}: {problem[0].lower()}{problem[1:]}.'
        ) from error
