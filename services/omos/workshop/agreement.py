"""Turns two people's selections into one answer, and measures how well they agree."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from math import comb
from statistics import fmean

LEAST_AGREEMENT = 0.5
_REACH = 3


@dataclass(frozen=True, slots=True)
class Pair:
    """The lines that two people ticked for one question."""

    first: Set[int]
    second: Set[int]

    @property
    def answer(self) -> tuple[int, ...]:
        """What both ticked, and what an unbroken run of ticks links to it within three lines."""
        ticked = self.first | self.second
        answer = set(self.first & self.second)
        for shared in self.first & self.second:
            for step in (-1, 1):
                for line in range(shared + step, shared + step * (_REACH + 1), step):
                    if line not in ticked:
                        break
                    answer.add(line)
        return tuple(sorted(answer))

    @property
    def raw_jaccard(self) -> float:
        return self._share_of_ticked(len(self.first & self.second))

    @property
    def jaccard(self) -> float:
        """After expansion."""
        return self._share_of_ticked(len(self.answer))

    @property
    def agrees(self) -> bool:
        return self.jaccard >= LEAST_AGREEMENT

    def _share_of_ticked(self, count: int) -> float:
        ticked = self.first | self.second
        return count / len(ticked) if ticked else 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """The chance-corrected figures are None where chance alone would agree in full."""

    questions: int
    jaccard: float
    jaccard_after_expansion: float
    jaccard_chance_corrected: float | None
    sentence_kappa: float | None


def measure_agreement(pairs: Sequence[tuple[Pair, int]]) -> Agreement | None:
    """Each pair comes with the number of lines that could be ticked."""
    if not pairs:
        return None
    jaccard = fmean(pair.raw_jaccard for pair, _ in pairs)
    by_chance = fmean(_jaccard_by_chance(pair, lines) for pair, lines in pairs)
    return Agreement(
        questions=len(pairs),
        jaccard=jaccard,
        jaccard_after_expansion=fmean(pair.jaccard for pair, _ in pairs),
        jaccard_chance_corrected=_corrected(jaccard, by_chance),
        sentence_kappa=_sentence_kappa(pairs),
    )


def _jaccard_by_chance(pair: Pair, lines: int) -> float:
    """Its expected value if both had ticked as many lines as they did, but blindly."""
    first, second = len(pair.first), len(pair.second)
    if not first and not second:
        return 1.0
    draws = comb(lines, second)
    return sum(
        comb(first, shared) * comb(lines - first, second - shared) / draws
        * shared / (first + second - shared)
        for shared in range(min(first, second) + 1)
    )  # fmt: skip


def _sentence_kappa(pairs: Sequence[tuple[Pair, int]]) -> float | None:
    """Cohen's kappa over every line of every question's page."""
    total = sum(lines for _, lines in pairs)
    first = sum(len(pair.first) for pair, _ in pairs) / total
    second = sum(len(pair.second) for pair, _ in pairs) / total
    observed = 1 - sum(len(pair.first ^ pair.second) for pair, _ in pairs) / total
    return _corrected(observed, first * second + (1 - first) * (1 - second))


def _corrected(observed: float, by_chance: float) -> float | None:
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
