"""The default reader: a small multilingual transformer that runs on a CPU."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import torch

from omos.domain import Mode
from omos.inference import SHIPPED_WEIGHTS
from omos.inference.differences import apply_difference
from omos.inference.hardware import best_device, fastest_dtype
from omos.inference.model_files import READER_BASE_MODEL
from omos.inference.quantised import QuantisedLayers
from omos.inference.token_table import TokenTable
from omos.reader.batches import Batcher
from omos.reader.network import PageLogits, TaggerNetwork
from omos.reader.ports import Document, Reading
from omos.reader.selection import Calibration, load_calibration, select_lines
from omos.reader.windows import WindowCutter, WindowedPage

_Forward = Callable[[Sequence[WindowedPage]], list[PageLogits]]


@dataclass(frozen=True, slots=True)
class PageScores:
    """What the network says, before calibration."""

    logit: float
    lines: tuple[float, ...]


class Scorer:
    def __init__(
        self, base_folder: Path, weights_folder: Path, dtype: torch.dtype | None = None
    ) -> None:
        """By default the layers run in half precision on a GPU, and in eight bits on a CPU."""
        self._cutter = WindowCutter(base_folder)
        network = TaggerNetwork(base_folder).eval()
        apply_difference(network, weights_folder)
        device = best_device()
        self._forward: _Forward = network
        if device.type == "cpu" and dtype is None:
            self._forward = _quantised(network, base_folder)
        else:
            network.to(device).layers.to(dtype or fastest_dtype(device))
        # A CPU is as busy with a few pages as with many, so there nothing is worth waiting for.
        tokens, seconds = (32_768, 0.005) if device.type == "cuda" else (1_024, 0.0)
        self._batcher = Batcher(self._run, batch_tokens=tokens, wait_seconds=seconds)

    def score(self, question: str, documents: Sequence[Document]) -> list[PageScores]:
        return self._batcher.run([self._cutter.cut(question, document) for document in documents])

    @torch.inference_mode()
    def _run(self, pages: Sequence[WindowedPage]) -> list[PageScores]:
        return [
            PageScores(page.answerable.item(), tuple(page.lines.sigmoid().tolist()))
            for page in self._forward(pages)
        ]


def _quantised(network: TaggerNetwork, base_folder: Path) -> _Forward:
    layers = QuantisedLayers(network.layers)
    del network.layers
    table = TokenTable(base_folder / READER_BASE_MODEL.weights, torch.float32)
    network.embeddings.word_embeddings = table
    # Copies, so that the model's file is no longer mapped into memory.
    for parameter in network.parameters():
        parameter.data = parameter.data.clone()

    def forward(pages: Sequence[WindowedPage]) -> list[PageLogits]:
        windows = [torch.tensor(window.tokens) for page in pages for window in page.windows]
        states = [layers(network.embed(window, torch.arange(len(window)))) for window in windows]
        return network.judge(pages, torch.cat(states))

    return forward


class Tagger:
    def __init__(
        self,
        base_folder: Path,
        weights_folder: Path = SHIPPED_WEIGHTS,
        dtype: torch.dtype | None = None,
    ) -> None:
        self._calibration = load_calibration(weights_folder)
        self._scorer = Scorer(base_folder, weights_folder, dtype)
        self.version = _version(weights_folder, self._calibration)

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        return [self._reading(page, mode) for page in self._scorer.score(question, documents)]

    def _reading(self, page: PageScores, mode: Mode) -> Reading:
        confidence = self._calibration.confidence(page.logit)
        selected = select_lines(page.lines, confidence, self._calibration.points[mode])
        return Reading(selected=selected, confidence=confidence, scores=page.lines)


def _version(folder: Path, calibration: Calibration) -> str:
    digest = sha256((folder / TaggerNetwork.file_name).read_bytes() + repr(calibration).encode())
    return f"tagger-{digest.hexdigest()[:12]}"
