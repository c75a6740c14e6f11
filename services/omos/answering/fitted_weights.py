"""Every fitted weight and threshold between the models and the answer, in one file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from omos.answering.judge import Judge
from omos.inference.weighing import Weighing, load_fitted, save_fitted
from omos.retriever.search import RankingWeights

_FILE = "weighings.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighings:
    ranking: RankingWeights
    sheet: Weighing
    judge: Judge

    @classmethod
    def load(cls, folder: Path) -> Self:
        return load_fitted(cls, folder / _FILE)

    def save(self, folder: Path) -> None:
        save_fitted(self, folder / _FILE)
