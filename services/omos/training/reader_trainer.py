"""Tunes the tagger on lessons: a question, a stretch of a page, and the lines that answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from omos.inference.ports import Vectors
from omos.inference.transformer import beside
from omos.reader.network import PageLogits, TaggerNetwork
from omos.reader.page_batch import PageBatch
from omos.reader.ports import Document
from omos.reader.windows import WindowCutter
from omos.training.descent import Plan, descend, half_precision

_IMPOSSIBLE = -1e4


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    question: str
    document: Document
    answers: frozenset[int]
    # The probability to learn for "this page answers".
    answerable: float
    # Lines that may be quoted or left out.
    optional: frozenset[int] = frozenset()
    # Lines that would do harm, being meant for someone else.
    misleading: frozenset[int] = frozenset()


def reader_plan(out: Path, rate_share: float = 1) -> Plan:
    return Plan(
        body_rate=1e-4 * rate_share, head_rate=1.5e-3 * rate_share, checkpoint=out / "checkpoint.pt"
    )


def fit(
    network: TaggerNetwork,
    cutter: WindowCutter,
    lessons: Sequence[Lesson],
    plan: Plan,
    batch_lessons: int = 8,
) -> None:
    def loss(batch: Sequence[Lesson]) -> Tensor:
        pages = PageBatch.of([cutter.cut(lesson.question, lesson.document) for lesson in batch])
        with half_precision():
            logits = network(pages)
        return _loss(logits, batch, _line_marks(batch, pages))

    # Left in evaluation mode: on a CPU dropout costs more than the varied lessons that replace it.
    network.eval().head.train()
    batches = [lessons[i : i + batch_lessons] for i in range(0, len(lessons), batch_lessons)]
    descend(network, batches, loss, plan)


def _line_marks(lessons: Sequence[Lesson], pages: PageBatch) -> Vectors:
    """Whether each line answers, counts and misleads: (3, pages, most lines)."""
    answers, counted, misleading = marks = np.zeros((3, *pages.is_line.shape), np.float32)
    counted[pages.is_line] = 1
    for row, lesson in enumerate(lessons):
        answers[row, list(lesson.answers)] = 1
        counted[row, list(lesson.optional - lesson.answers)] = 0
        misleading[row, list(lesson.misleading)] = 1
    return marks


def _loss(logits: PageLogits, lessons: Sequence[Lesson], marks: Vectors) -> Tensor:
    answers, counted, misleading = beside(logits.lines, marks)
    answerable = logits.answerable.new_tensor([lesson.answerable for lesson in lessons])
    # The soft F1 makes a one-line answer count as much as a twenty-line one, as the metrics do.
    scores = logits.lines.sigmoid() * counted
    soft_f1 = 2 * (scores * answers).sum(dim=1) / (scores + answers).sum(dim=1).clamp(min=1e-6)
    if_answered = 2 * _line_surprise(logits.lines, answers, counted) + (1 - soft_f1)
    losses: Tensor = (
        _surprise(logits.answerable, answerable)
        + _line_surprise(logits.evidence, answers, counted)
        + softplus(logits.lines.where(misleading > 0, _IMPOSSIBLE).amax(dim=1))
        + answers.amax(dim=1) * if_answered
    )
    return losses.mean()


def _line_surprise(logits: Tensor, wanted: Tensor, counted: Tensor) -> Tensor:
    return (_surprise(logits, wanted) * counted).sum(dim=1) / counted.sum(dim=1).clamp(min=1)


def _surprise(logits: Tensor, wanted: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, wanted, reduction="none")
