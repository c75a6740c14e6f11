"""The default reader: a small multilingual transformer that runs on a CPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Lock

import torch

from omos.domain import Mode
from omos.hardware import best_device, fastest_dtype
from omos.reader.network import TaggerNetwork
from omos.reader.ports import Document, Reading
from omos.reader.selection import Calibration, load_calibration, select_lines
from omos.reader.weights import WEIGHTS_FILE, apply_difference
from omos.reader.windows import WindowCutter

SHIPPED_WEIGHTS = Path(__file__).parent / "shipped"


@dataclass(frozen=True, slots=True)
class PageScores:
    """What the network says, before calibration."""

    logit: float
    lines: tuple[float, ...]


class Scorer:
    def __init__(self, base_folder: Path, weights_folder: Path) -> None:
        self._cutter = WindowCutter(base_folder)
        self._network = TaggerNetwork(base_folder)
        apply_difference(self._network, weights_folder)
        device = best_device()
        self._network.eval().to(device).layers.to(fastest_dtype(device))
        # One pass already uses every core; two at once would only fight.
        self._lock = Lock()

    def score(self, question: str, documents: Sequence[Document]) -> list[PageScores]:
        pages = [self._cutter.cut(question, document) for document in documents]
        with self._lock, torch.inference_mode():
            logits = [self._network([page])[0] for page in pages]
        return [
            PageScores(page.answerable.item(), tuple(page.lines.sigmoid().tolist()))
            for page in logits
        ]


class Tagger:
    def __init__(self, base_folder: Path, weights_folder: Path = SHIPPED_WEIGHTS) -> None:
        self._calibration = load_calibration(weights_folder)
        self._scorer = Scorer(base_folder, weights_folder)
        self.version = _version(weights_folder, self._calibration)

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        return [self._reading(page, mode) for page in self._scorer.score(question, documents)]

    def _reading(self, page: PageScores, mode: Mode) -> Reading:
        confidence = self._calibration.confidence(page.logit)
        selected = select_lines(page.lines, confidence, self._calibration.points[mode])
        return Reading(selected=selected, confidence=confidence, scores=page.lines)


def _version(folder: Path, calibration: Calibration) -> str:
    digest = sha256((folder / WEIGHTS_FILE).read_bytes() + repr(calibration).encode())
    return f"tagger-{digest.hexdigest()[:12]}"
