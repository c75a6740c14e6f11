"""Runs a transformer's layers in eight-bit integers, which is fastest on a CPU."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

# Seven bits: processors without VNNI add two products in 16 bits, and eight would overflow that.
_LARGEST_WEIGHT = 63
_FUSED = "com.microsoft"


class QuantisedLayers:
    def __init__(self, layers: Iterable[nn.Module]) -> None:
        # Otherwise ONNX Runtime reports its use to Microsoft, from the moment it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Threads that spin between questions would take the processor from the other stages.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # A plan for each window length would be kept for ever.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            _Graph(layers).serialised(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, window: Tensor) -> Tensor:
        """One window at a time, so that its rounding does not depend on anyone else's question."""
        (states,) = self._session.run(None, {"states": window[None].numpy()})
        return torch.from_numpy(states[0])


class _Graph:
    """Built from the layers directly: that takes a moment, where an export takes half a minute."""

    def __init__(self, layers: Iterable[nn.Module]) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._result = "states"
        for layer in layers:
            self._result = self._layer(layer, self._result)

    def serialised(self) -> bytes:
        states, result = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", "width"])
            for name in ("states", self._result)
        )
        graph = helper.make_graph(self._nodes, "layers", [states], [result], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return bytes(model.SerializeToString())

    def _layer(self, layer: Any, states: str) -> str:
        own = layer.attention.self
        projected = [self._linear(part, states) for part in (own.query, own.key, own.value)]
        attended = self._node("MultiHeadAttention", *projected, num_heads=own.num_attention_heads)
        states = self._output(layer.attention.output, attended, states)
        widened = self._node("Gelu", self._linear(layer.intermediate.dense, states))
        return self._output(layer.output, widened, states)

    def _output(self, output: Any, states: str, residual: str) -> str:
        norm = output.LayerNorm
        summands = self._linear(output.dense, states), residual
        scaling = self._constant(norm.weight), self._constant(norm.bias)
        return self._node("SkipLayerNormalization", *summands, *scaling, epsilon=norm.eps)

    def _linear(self, linear: nn.Linear, states: str) -> str:
        scales = linear.weight.abs().amax(dim=1) / _LARGEST_WEIGHT
        integers = (linear.weight.T / scales).round().to(torch.int8)
        weight, scale, bias = map(self._constant, (integers, scales, linear.bias))
        return self._node("DynamicQuantizeMatMul", states, weight, scale, "", bias)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=_FUSED, **attributes))
        return name

    def _constant(self, value: Tensor) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value.detach()), name))
        return name
