"""The default reader: a small multilingual transformer that runs on a CPU."""

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from omos.domain import Mode
from omos.extras import has_extra, how_to_install
from omos.inference import SHIPPED_WEIGHTS
from omos.inference.tuned_weights import TunedWeights
from omos.reader.cpu_reading import LAYOUT, CpuReading
from omos.reader.ports import Document, Reading
from omos.reader.selection import load_calibration, select_lines
from omos.reader.windows import WindowCutter, WindowedPage

if TYPE_CHECKING:
    import torch

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PageScores:
    """What the network says, before calibration."""

    logit: float
    lines: tuple[float, ...]


class Scorer:
    def __init__(
        self,
        base_folder: Path,
        weights_folder: Path,
        dtype: "torch.dtype | None" = None,
        *,
        cache_folder: Path | None = None,
    ) -> None:
        """By default the layers run in half precision on a GPU, and in eight bits on a CPU."""
        self.weights = TunedWeights(LAYOUT, base_folder, weights_folder)
        self._cutter = WindowCutter(base_folder)
        self._read: Callable[[Sequence[WindowedPage]], list[tuple[float, list[float]]]]
        if dtype is None and not _can_use_gpu():
            self._read = CpuReading(self.weights, cache_folder)
        else:
            from omos.reader.torch_reading import TorchReading

            self._read = TorchReading(base_folder, weights_folder, dtype)

    def score(self, question: str, documents: Sequence[Document]) -> list[PageScores]:
        pages = [self._cutter.cut(question, document) for document in documents]
        return [PageScores(logit, tuple(lines)) for logit, lines in self._read(pages)]


def _can_use_gpu() -> bool:
    """Asking torch costs seconds and hundreds of megabytes, so the driver's tool comes first."""
    if not shutil.which("nvidia-smi"):
        return False
    if not has_extra("gpu"):
        _log.info("The reader runs on the CPU. To use the GPU, %s.", how_to_install("gpu"))
        return False
    from omos.inference.hardware import best_device

    is_usable = best_device().type == "cuda"
    if not is_usable:
        _log.warning(
            "The reader runs on the CPU, because this build of torch does not suit the GPU or its "
            "driver; see The image in docs/deployment.md."
        )
    return is_usable


class Tagger:
    def __init__(
        self,
        base_folder: Path,
        weights_folder: Path = SHIPPED_WEIGHTS,
        dtype: "torch.dtype | None" = None,
        *,
        cache_folder: Path | None = None,
    ) -> None:
        self._calibration = load_calibration(weights_folder)
        self._scorer = Scorer(base_folder, weights_folder, dtype, cache_folder=cache_folder)
        digest = self._scorer.weights.digest.copy()
        digest.update(repr(self._calibration).encode())
        self.version = f"tagger-{digest.hexdigest()[:12]}"

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        return [self._reading(page, mode) for page in self._scorer.score(question, documents)]

    def _reading(self, page: PageScores, mode: Mode) -> Reading:
        confidence = self._calibration.confidence(page.logit)
        selected = select_lines(page.lines, confidence, self._calibration.points[mode])
        return Reading(selected=selected, confidence=confidence, scores=page.lines)
