"""A transformer's pass in torch, over windows that lie end to end.

A batch padded to its longest window would spend half of the work on padding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

Numbers = NDArray[np.int64]

# Not cuDNN's, which compiles a kernel for each new shape.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_ALIGNMENT = 16


@dataclass(frozen=True, slots=True)
class Packed:
    tokens: Numbers
    lengths: Numbers

    @classmethod
    def of(cls, windows: Sequence[Sequence[int]]) -> Self:
        lengths = np.fromiter(map(len, windows), np.int64)
        return cls(np.fromiter(chain.from_iterable(windows), np.int64, lengths.sum()), lengths)

    @property
    def starts(self) -> Numbers:
        starts: Numbers = self.lengths.cumsum() - self.lengths
        return starts

    @property
    def windows(self) -> Numbers:
        """For each token, the number of its window."""
        return np.arange(len(self.lengths)).repeat(self.lengths)


def beside(model: nn.Module | Tensor, values: NDArray[Any]) -> Tensor:
    """On the model's device, without waiting for the work that is queued there."""
    device = (model if isinstance(model, Tensor) else next(model.parameters())).device
    tensor = torch.from_numpy(values)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def token_states(embeddings: nn.Module, layers: Any, packed: Packed, first_position: int) -> Tensor:
    """The last layer's states in full precision: (tokens, width)."""
    windows = packed.windows
    places = np.arange(len(windows)) - packed.starts[windows]
    longest = packed.lengths.max() + -packed.lengths.max() % _ALIGNMENT
    numbers = np.stack([packed.tokens, places + first_position, windows * longest + places])
    tokens, positions, slots = beside(embeddings, numbers)
    states: Tensor = embeddings(
        input_ids=tokens[None],
        position_ids=positions[None],
        token_type_ids=torch.zeros_like(tokens)[None],
    )[0].to(layers[0].output.dense.weight.dtype)
    is_token = beside(states, np.arange(longest) < packed.lengths[:, None])
    with sdpa_kernel(_ATTENTION):
        for layer in layers:
            attended = _attend(layer.attention.self, states, slots, is_token)
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
    return states.float()


def _attend(attention: Any, states: Tensor, slots: Tensor, is_token: Tensor) -> Tensor:
    """Attention within each window, for which alone the windows are padded."""
    roles = torch.cat([attention.query(states), attention.key(states), attention.value(states)], 1)
    padded = roles.new_zeros(is_token.numel(), roles.shape[1]).index_copy_(0, slots, roles)
    shape = (*is_token.shape, 3, attention.num_attention_heads, -1)
    queries, keys, values = padded.view(shape).permute(2, 0, 3, 1, 4)  # (windows, heads, slots, n)
    attended = scaled_dot_product_attention(queries, keys, values, is_token[:, None, None])
    return attended.transpose(1, 2).reshape(is_token.numel(), -1).index_select(0, slots)
