"""What every reader promises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from omos.domain import Mode, OmosError

# A page as OMoS-QA has it: the title, then one sentence a line.
Document = Sequence[str]


class ReaderError(OmosError):
    """The reader could not read. Finding no answer is a result, not this error."""

    code = "reader_failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    # Indices into the document, ascending; empty when the reader abstains.
    selected: tuple[int, ...]
    # The probability that the page answers the question, comparable between pages.
    confidence: float
    # One probability a line.
    scores: tuple[float, ...]


class Reader(Protocol):
    @property
    def version(self) -> str:
        """Names the model, and changes whenever its answers could."""

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        """Return one reading a document, in the order given."""
