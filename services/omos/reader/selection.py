"""Turns the tagger's scores into selected lines. Serving, evaluation and calibration share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy.special import expit

from omos.domain import InputError, Mode
from omos.inference.weighing import load_fitted, save_fitted

CALIBRATION_FILE = "calibration.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class OperatingPoint:
    # The least probability that the page has an answer.
    page: float
    # The least probability of the best line.
    best_line: float
    # The least probability of each further line.
    line: float
    # The least odds of each further line, as a share of the best one's.
    share_of_best: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    # Platt scaling of the page's logit, fitted on right pages and the retriever's wrong ones.
    slope: float
    offset: float
    points: Mapping[Mode, OperatingPoint]

    def confidence(self, logit: float) -> float:
        return float(expit(self.slope * logit + self.offset))


def select_lines(
    scores: Sequence[float], confidence: float, point: OperatingPoint
) -> tuple[int, ...]:
    """The lines that reach the threshold, in page order, or none. The title is never one."""
    best = max(scores[1:], default=0.0)
    if confidence < point.page or best < point.best_line:
        return ()
    share = point.share_of_best
    near_best = share * best / (1 - best + share * best) if share else 0
    least = min(max(point.line, near_best), best)
    return tuple(index for index, score in enumerate(scores) if index and score >= least)


def save_calibration(calibration: Calibration, folder: Path) -> None:
    save_fitted(calibration, folder / CALIBRATION_FILE)


def load_calibration(folder: Path) -> Calibration:
    file = folder / CALIBRATION_FILE
    calibration = load_fitted(Calibration, file)
    if missing := set(Mode) - set(calibration.points):
        raise InputError(f"Add the operating point {min(missing)} to {file}.")
    return calibration
