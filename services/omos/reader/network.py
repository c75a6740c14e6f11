"""The tagger's network: one pass over a page scores each line and the page's answerability.

`cpu_reading.py` serves the same without torch, so a change here needs one there.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoModelForSequenceClassification, logging

from omos.inference.differences import TunedNetwork
from omos.inference.transformer import beside, token_states
from omos.reader.cpu_reading import LAYOUT
from omos.reader.page_batch import PageBatch
from omos.reader.windows import SHAPE_FEATURES

# The lower layers hold what the languages share; tuning them on so little data would blur it.
_FROZEN_LAYERS = 5
_LINE_WIDTH = 128


class PageLogits(NamedTuple):
    answerable: Tensor  # (pages,)
    # Whether a line belongs to the answer, given that the page has one.
    lines: Tensor  # (pages, most lines)
    # The same without that condition; it teaches the page's score where to look.
    evidence: Tensor  # (pages, most lines)


class TaggerNetwork(TunedNetwork):
    file_name = LAYOUT.file_name
    file_format = LAYOUT.file_format

    def __init__(self, base_folder: Path) -> None:
        super().__init__()
        logging.disable_progress_bar()
        base = AutoModelForSequenceClassification.from_pretrained(base_folder)
        self.embeddings = base.roberta.embeddings.requires_grad_(False)
        self.layers = base.roberta.encoder.layer
        self.layers[:_FROZEN_LAYERS].requires_grad_(False)
        self.relevance = base.classifier
        self.head = _PageHead(base.config.hidden_size)

    def forward(self, batch: PageBatch) -> PageLogits:
        return self.judge(batch, self.encode(batch))

    def encode(self, batch: PageBatch) -> Tensor:
        """The states of all the pages' windows, end to end: (tokens, width)."""
        return token_states(self.embeddings, self.layers, batch.windows, LAYOUT.first_position)

    def judge(self, batch: PageBatch, states: Tensor) -> PageLogits:
        with torch.autocast(states.device.type, enabled=False):
            openings = states.index_select(0, beside(states, batch.windows.starts))
            relevance = self.relevance(openings[:, None])  # (windows, 1)
            # Each token carries its window's relevance, so each line learns it by pooling.
            spread = relevance.index_select(0, beside(states, batch.windows.windows))
            lines = _pool_lines(batch, torch.cat([states, spread], dim=1))
            best = states.new_zeros(len(lines)).scatter_reduce(
                0, beside(states, batch.pages), relevance[:, 0], "amax", include_self=False
            )
            logits: PageLogits = self.head(batch, lines, best)
        return logits


def _pool_lines(batch: PageBatch, tokens: Tensor) -> Tensor:
    """The mean of each line's tokens, followed by the line's shape."""
    rows = batch.is_line.size + 1
    counts = np.bincount(batch.lines, minlength=rows).clip(min=1).astype(np.float32)
    sums = tokens.new_zeros(rows, tokens.shape[1]).index_add(0, beside(tokens, batch.lines), tokens)
    means = (sums / beside(tokens, counts)[:, None])[:-1].view(*batch.is_line.shape, -1)
    return torch.cat([means, beside(tokens, batch.shapes)], dim=2)


class _PageHead(nn.Module):
    """Reads a page's lines in order, across its windows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Linear(width + 1 + SHAPE_FEATURES, _LINE_WIDTH), nn.GELU())
        self.context = nn.GRU(_LINE_WIDTH, _LINE_WIDTH // 2, bidirectional=True)
        self.line = nn.Linear(2 * _LINE_WIDTH, 2)
        self.page = nn.Linear(2, 1)
        nn.init.constant_(self.line.bias, -1.5)
        nn.init.constant_(self.page.weight, 0.4)
        nn.init.constant_(self.page.bias, 0.5)

    def forward(self, batch: PageBatch, pooled: Tensor, relevance: Tensor) -> PageLogits:
        alone, counts = self.narrow(pooled), torch.from_numpy(batch.is_line.sum(axis=1))
        in_order = pack_padded_sequence(alone, counts, batch_first=True, enforce_sorted=False)
        among_others, _ = pad_packed_sequence(self.context(in_order)[0], batch_first=True)
        lines, evidence = self.line(torch.cat([alone, among_others], dim=2)).unbind(2)
        best = evidence.where(beside(evidence, batch.is_line), -torch.inf).amax(dim=1)
        answerable = self.page(torch.stack([relevance, best], dim=1))[:, 0]
        return PageLogits(answerable, lines, evidence)
