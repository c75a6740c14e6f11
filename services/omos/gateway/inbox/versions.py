"""Keeps a form that was opened earlier from overwriting newer work.

A form carries the version of what it showed: a digest of each field. That tells what the person
changed from what a colleague did.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, repeat

from omos.store.database import ConflictError
from omos.store.tokens import text_digest

Fields = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    saved: str
    # None for what the form does not send, such as an answer's state.
    typed: str | None


@dataclass(frozen=True, slots=True)
class Edit:
    """What a form shows."""

    fields: Fields
    version: str
    differences: tuple[Difference, ...] = ()

    @classmethod
    def of(cls, saved: Fields) -> "Edit":
        return cls(saved, version_of(saved))


class OutdatedFormError(ConflictError):
    def __init__(self, saved: Fields, version: str) -> None:
        super().__init__("This was changed after you opened it. Nothing is saved yet.")
        self._saved = saved
        self._shown = dict(zip(saved, chain(version.split("."), repeat("")), strict=False))

    def merged_with(self, typed: Fields) -> Edit:
        """The newer work with the person's own changes on top, for them to check."""
        own = {name: text for name, text in typed.items() if self._differs(name, text)}
        differences = tuple(
            Difference(name, text, typed.get(name))
            for name, text in self._saved.items()
            if self._differs(name, text)
        )
        return Edit({**self._saved, **own}, version_of(self._saved), differences)

    def _differs(self, name: str, text: str) -> bool:
        return text_digest(text) != self._shown.get(name)


def version_of(saved: Fields) -> str:
    return ".".join(map(text_digest, saved.values()))
