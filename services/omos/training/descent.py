"""The training loop of both models: seeded, and resumable from its last checkpoint."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

from omos.domain import InputError
from omos.inference.differences import HEAD_PREFIX, TunedNetwork
from omos.inference.hardware import best_device, fastest_dtype
from omos.progress import track

_Batch = TypeVar("_Batch")
_WARM_UP_SHARE = 0.04


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    body_rate: float
    head_rate: float
    checkpoint: Path
    checkpoint_seconds: float = 120


def descend(
    network: TunedNetwork, batches: Sequence[_Batch], loss: Callable[[_Batch], Tensor], plan: Plan
) -> None:
    """Tune the network in place. An interrupted run ends with the same weights as a whole one."""
    network.to(best_device())
    optimiser = _optimiser(network)
    checkpoint = _Checkpoint(plan.checkpoint, batches, network, optimiser)
    saved_at = time.monotonic()
    rates = (plan.body_rate, plan.head_rate)

    for step in track(range(checkpoint.restore(), len(batches)), "Training"):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * _rate_share(step, len(batches))
        torch.autograd.backward(loss(batches[step]))
        torch.nn.utils.clip_grad_norm_(network.tuned_parameters().values(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved_at >= plan.checkpoint_seconds:
            checkpoint.save(step + 1)
            saved_at = time.monotonic()
    checkpoint.save(len(batches))


def half_precision() -> torch.autocast:
    """Where the hardware has it. Not float16, whose gradients would underflow."""
    device = best_device()
    is_fast = fastest_dtype(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=is_fast)


def _optimiser(network: TunedNetwork) -> torch.optim.AdamW:
    tuned = network.tuned_parameters()
    groups = [
        {"params": [v for name, v in tuned.items() if name.startswith(HEAD_PREFIX) is in_head]}
        for in_head in (False, True)
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.99), fused=True)


def _rate_share(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP_SHARE * steps + 1), 1 - step / steps)


class _Checkpoint:
    def __init__(
        self,
        file: Path,
        batches: Sequence[object],
        network: TunedNetwork,
        optimiser: torch.optim.Optimizer,
    ) -> None:
        self._file = file
        self._run = sha256(repr(batches).encode()).hexdigest()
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
