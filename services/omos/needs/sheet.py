"""A guide's answer sheet: for each need, the sections that serve it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Protocol, Self

from scipy.special import expit, logit

from omos.domain import Page
from omos.guide.readable import document
from omos.guide.sections import Section
from omos.inference.weighing import Weighing
from omos.needs.catalogue import Need

# From here on a section counts as serving its need.
SERVES = 0.5
# Reading cannot save a lead that is less likely than this.
_WORTH_READING = 0.03
# A reader that says only yes or no, as an LLM does, must not outweigh everything else.
_SUREST = 0.98

# Given a question and documents, returns the chance that each one answers it.
Confidences = Callable[[str, Sequence[Sequence[str]]], Sequence[float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Lead:
    """A section that the search takes to serve a need."""

    path: str
    section: str
    document: tuple[str, ...]
    log_odds: float

    @classmethod
    def of(cls, page: Page, section: Section, log_odds: float) -> Self:
        text = document(page, section)
        return cls(path=page.path, section=section.id, document=text, log_odds=log_odds)

    def reading(self, need: Need) -> str:
        """A hash of what the reader is shown."""
        shown = "\n".join((need.question(), *self.document))
        return blake2b(shown.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A lead that the reader has judged."""

    path: str
    section: str
    reading: str
    reader: str
    # The reader's own. It holds for as long as `reading` and `reader` stay the same.
    confidence: float
    # That the section serves the need.
    chance: float


class Sheet(Protocol):
    def entries(self, region: str, need: Need, leads: Sequence[Lead]) -> Sequence[Entry]:
        """What is known of the need. A lead without an entry goes by the search's own word."""


class NoSheet:
    def entries(self, region: str, need: Need, leads: Sequence[Lead]) -> Sequence[Entry]:
        return ()


def worth_reading(leads: Sequence[Lead]) -> list[Lead]:
    return [lead for lead in leads if expit(lead.log_odds) >= _WORTH_READING]


def confidence_log_odds(confidence: float) -> float:
    return float(logit(min(max(confidence, 1 - _SUREST), _SUREST)))


def entry_signals(lead: Lead, confidence: float) -> dict[str, float]:
    return {"lead": lead.log_odds, "reader": confidence_log_odds(confidence)}


@dataclass(frozen=True, slots=True)
class LeadReader:
    confidences: Confidences
    version: str
    weighing: Weighing

    def entries(
        self, need: Need, leads: Sequence[Lead], earlier: Sequence[Entry] = ()
    ) -> list[Entry]:
        """One entry a lead. Only sections that changed since the earlier entries are read."""
        known = {each.reading: each.confidence for each in earlier if each.reader == self.version}
        readings = [lead.reading(need) for lead in leads]
        unread = {
            reading: lead.document
            for reading, lead in zip(readings, leads, strict=True)
            if reading not in known
        }
        read = self.confidences(need.question(), list(unread.values()))
        known.update(zip(unread, read, strict=True))
        return [
            Entry(
                path=lead.path,
                section=lead.section,
                reading=reading,
                reader=self.version,
                confidence=known[reading],
                chance=float(expit(self.weighing(entry_signals(lead, known[reading])))),
            )
            for reading, lead in zip(readings, leads, strict=True)
        ]


class SheetOnDemand:
    """For a command with no server: the same entries, each made when it is first asked for."""

    def __init__(self, reader: LeadReader, stored: Sheet | None = None) -> None:
        self._reader = reader
        self._stored = stored or NoSheet()
        self._entries: dict[tuple[str, str], Sequence[Entry]] = {}

    def entries(self, region: str, need: Need, leads: Sequence[Lead]) -> Sequence[Entry]:
        earlier = self._entries.get((region, need.id)) or self._stored.entries(region, need, leads)
        self._entries[region, need.id] = self._reader.entries(need, worth_reading(leads), earlier)
        return self._entries[region, need.id]


def lead_chances(
    need: Need, leads: Sequence[Lead], entries: Sequence[Entry]
) -> Mapping[tuple[str, str], float]:
    """That each lead serves the need, by path and section. An outdated entry does not count."""
    judged = {(entry.path, entry.reading): entry.chance for entry in entries}
    return {
        (lead.path, lead.section): judged.get(
            (lead.path, lead.reading(need)), float(expit(lead.log_odds))
        )
        for lead in leads
    }
