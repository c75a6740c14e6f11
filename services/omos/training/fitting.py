"""The training loop: seeded, and resumable from its last checkpoint."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from omos.domain import InputError
from omos.hardware import best_device, fastest_dtype
from omos.progress import track
from omos.reader.network import PageLogits, TaggerNetwork
from omos.reader.windows import WindowCutter
from omos.training.lessons import Lesson, draw_lessons
from omos.training.topics import Topic

_BATCH_LESSONS = 8
_ENCODER_RATE = 1e-4
_HEAD_RATE = 1.5e-3
_WARM_UP_SHARE = 0.04


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    epochs: int
    seed: int
    checkpoint: Path
    checkpoint_seconds: float = 120


def fit(network: TaggerNetwork, cutter: WindowCutter, topics: Sequence[Topic], plan: Plan) -> None:
    """Tune the network in place. An interrupted run ends with the same weights as a whole one."""
    random = Random(plan.seed)
    lessons = [lesson for _ in range(plan.epochs) for lesson in draw_lessons(topics, random)]
    batches = [lessons[i : i + _BATCH_LESSONS] for i in range(0, len(lessons), _BATCH_LESSONS)]
    device = best_device()
    dtype = fastest_dtype(device)
    # Left in evaluation mode: on a CPU dropout costs more than the varied lessons that replace it.
    network.to(device).eval().head.train()
    optimiser = _optimiser(network)
    checkpoint = _Checkpoint(plan.checkpoint, lessons, network, optimiser)
    saved_at = time.monotonic()

    for step in track(range(checkpoint.restore(), len(batches)), "Training"):
        for group, rate in zip(optimiser.param_groups, (_ENCODER_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * _rate_share(step, len(batches))
        batch = batches[step]
        # Not float16, whose gradients would underflow.
        with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            logits = network([cutter.cut(lesson.question, lesson.document) for lesson in batch])
        losses = [_loss(*pair) for pair in zip(logits, batch, strict=True)]
        torch.autograd.backward(torch.stack(losses).mean())
        torch.nn.utils.clip_grad_norm_(network.tuned_parameters().values(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved_at >= plan.checkpoint_seconds:
            checkpoint.save(step + 1)
            saved_at = time.monotonic()
    checkpoint.save(len(batches))


def _optimiser(network: TaggerNetwork) -> torch.optim.AdamW:
    tuned = network.tuned_parameters()
    encoder = [value for name, value in tuned.items() if not name.startswith("head.")]
    groups = [{"params": encoder}, {"params": list(network.head.parameters())}]
    return torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.99), fused=True)


def _rate_share(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP_SHARE * steps + 1), 1 - step / steps)


def _loss(logits: PageLogits, lesson: Lesson) -> Tensor:
    answers = logits.lines.new_tensor([i in lesson.answers for i in range(len(logits.lines))])
    loss = cross_entropy(logits.answerable, logits.answerable.new_tensor(lesson.answerable))
    loss = loss + cross_entropy(logits.evidence, answers)
    if not lesson.answers:
        return loss
    # The soft F1 makes a one-line answer count as much as a twenty-line one, as the metrics do.
    scores = logits.lines.sigmoid()
    soft_f1 = 2 * (scores * answers).sum() / (scores.sum() + answers.sum())
    return loss + 2 * cross_entropy(logits.lines, answers) + (1 - soft_f1)


class _Checkpoint:
    def __init__(
        self,
        file: Path,
        lessons: Sequence[Lesson],
        network: TaggerNetwork,
        optimiser: torch.optim.Optimizer,
    ) -> None:
        self._file = file
        self._run = sha256(repr([lesson.question for lesson in lessons]).encode()).hexdigest()
        self._network = network
        self._optimiser = optimiser

    def restore(self) -> int:
        """Return the number of steps already taken."""
        if not self._file.exists():
            return 0
        state = torch.load(self._file, map_location="cpu")
        if state["run"] != self._run:
            raise InputError(
                f"{self._file} belongs to a run with other files, epochs or seed; "
                "delete it or choose another folder."
            )
        self._network.load_state_dict(state["weights"], strict=False)
        self._optimiser.load_state_dict(state["optimiser"])
        return int(state["steps"])

    def save(self, steps: int) -> None:
        state = {
            "run": self._run,
            "steps": steps,
            "weights": {k: v.detach() for k, v in self._network.tuned_parameters().items()},
            "optimiser": self._optimiser.state_dict(),
        }
        unfinished = self._file.with_suffix(".part")
        torch.save(state, unfinished)
        unfinished.replace(self._file)
