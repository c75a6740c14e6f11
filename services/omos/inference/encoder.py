"""Maps a message or a section of a guide, in any language, to one vector."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, logging

from omos.inference import SHIPPED_WEIGHTS
from omos.inference.differences import TunedNetwork, apply_difference
from omos.inference.hardware import leave_the_cores_to_the_models
from omos.inference.model_files import EMBEDDING_MODEL
from omos.inference.ports import Vectors
from omos.inference.quantised import QuantisedLayers
from omos.inference.token_table import TokenTable
from omos.inference.tokens import END, PADDING, START, Tokeniser

_MOST_TOKENS = 144
# Tuning these too would cost a fifth more time and a third more shipped weights.
_FROZEN_LAYERS = 3


class EncoderNetwork(TunedNetwork):
    file_name = "encoder.safetensors"
    file_format = "omos-encoder-1"

    def __init__(self, base_folder: Path) -> None:
        super().__init__()
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        # With heads this narrow, torch's fused attention is slower.
        self.base = AutoModel.from_pretrained(
            base_folder, add_pooling_layer=False, dtype=torch.float32, attn_implementation="eager"
        )
        self.base.embeddings.requires_grad_(False)
        self.base.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        self._tokens = Tokeniser(base_folder)

    def tokens(self, text: str) -> Tensor:
        return torch.tensor([START, *self._tokens(text)[: _MOST_TOKENS - 2], END])

    def forward(self, texts: Sequence[Tensor]) -> Tensor:
        """One vector of unit length a text, given as tokens."""
        tokens = pad_sequence(list(texts), batch_first=True, padding_value=PADDING)
        tokens = tokens.to(self.base.device)
        is_token = tokens != PADDING
        states = self.base(input_ids=tokens, attention_mask=is_token).last_hidden_state
        return normalize((states.float() * is_token[..., None]).sum(dim=1), dim=-1)


class Encoder:
    """Always in eight bits on the CPU: a message takes milliseconds, and the thresholds fit."""

    def __init__(self, base_folder: Path, weights_folder: Path = SHIPPED_WEIGHTS) -> None:
        leave_the_cores_to_the_models()
        network = EncoderNetwork(base_folder).eval()
        apply_difference(network, weights_folder)
        digest = sha256((weights_folder / network.file_name).read_bytes())
        self.version = f"encoder-{digest.hexdigest()[:12]}"
        self._layers = QuantisedLayers(network.base.encoder.layer)
        del network.base.encoder
        table = TokenTable(base_folder / EMBEDDING_MODEL.weights, torch.float32)
        network.base.embeddings.word_embeddings = table
        # Copies, so that the model's file is no longer mapped into memory.
        for parameter in network.parameters():
            parameter.data = parameter.data.clone()
        self._network = network

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Vectors:
        embeddings = self._network.base.embeddings
        states = (self._layers(embeddings(self._network.tokens(text)[None])[0]) for text in texts)
        return np.array([normalize(each.sum(dim=0), dim=0).numpy() for each in states])
