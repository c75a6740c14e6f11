"""The tagger's network on a GPU, or in a precision that is asked for."""

from collections.abc import Sequence
from pathlib import Path

import torch

from omos.inference.differences import apply_difference
from omos.inference.hardware import best_device, fastest_dtype
from omos.reader.batches import Batcher
from omos.reader.network import TaggerNetwork
from omos.reader.page_batch import PageBatch
from omos.reader.windows import WindowedPage


class TorchReading:
    def __init__(self, base_folder: Path, weights_folder: Path, dtype: torch.dtype | None) -> None:
        self._network = TaggerNetwork(base_folder).eval()
        apply_difference(self._network, weights_folder)
        device = best_device()
        self._network.to(device).layers.to(dtype or fastest_dtype(device))
        # A CPU is as busy with a few pages as with many, so there nothing is worth waiting for.
        tokens, seconds = (32_768, 0.005) if device.type == "cuda" else (1_024, 0.0)
        self._batcher = Batcher(self._run, batch_tokens=tokens, wait_seconds=seconds)

    def __call__(self, pages: Sequence[WindowedPage]) -> list[tuple[float, list[float]]]:
        """For each page, the logit that it answers and each line's probability."""
        return self._batcher.run(pages)

    @torch.inference_mode()
    def _run(self, pages: Sequence[WindowedPage]) -> list[tuple[float, list[float]]]:
        logits = self._network(PageBatch.of(pages))
        scores = zip(logits.answerable.tolist(), logits.lines.sigmoid().cpu().numpy(), strict=True)
        return [
            (logit, lines[: len(page.shapes)].tolist())
            for page, (logit, lines) in zip(pages, scores, strict=True)
        ]
