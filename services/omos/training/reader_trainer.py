"""Tunes the tagger on lessons: a question, a stretch of a page, and the lines that answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus

from omos.reader.network import PageLogits, TaggerNetwork
from omos.reader.ports import Document
from omos.reader.windows import WindowCutter
from omos.training.descent import Plan, descend, half_precision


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
        with half_precision():
            logits = network([cutter.cut(lesson.question, lesson.document) for lesson in batch])
        return torch.stack([_loss(*pair) for pair in zip(logits, batch, strict=True)]).mean()

    # Left in evaluation mode: on a CPU dropout costs more than the varied lessons that replace it.
    network.eval().head.train()
    batches = [lessons[i : i + batch_lessons] for i in range(0, len(lessons), batch_lessons)]
    descend(network, batches, loss, plan)


def _loss(logits: PageLogits, lesson: Lesson) -> Tensor:
    counted = [
        i for i in range(len(logits.lines)) if i in lesson.answers or i not in lesson.optional
    ]
    answers = logits.lines.new_tensor([index in lesson.answers for index in counted])
    loss = cross_entropy(logits.answerable, logits.answerable.new_tensor(lesson.answerable))
    loss = loss + cross_entropy(logits.evidence[counted], answers)
    if lesson.misleading:
        loss = loss + softplus(logits.lines[sorted(lesson.misleading)].max())
    if not lesson.answers:
        return loss
    # The soft F1 makes a one-line answer count as much as a twenty-line one, as the metrics do.
    scores = logits.lines[counted].sigmoid()
    soft_f1 = 2 * (scores * answers).sum() / (scores.sum() + answers.sum())
    return loss + 2 * cross_entropy(logits.lines[counted], answers) + (1 - soft_f1)
