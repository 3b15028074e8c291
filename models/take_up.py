"""Taking up training from an exported network, in which each normalisation is folded into its convolution."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

_FILTER_NORM = 1.2
"""About where training leaves a filter. Its size has no effect before a normalisation, but sets how fast it learns."""


def _layers(path: Path) -> Iterator[tuple[Tensor, Tensor]]:
    """The weight and bias of each layer, as floats."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:  # symmetric, with a scale for each filter
            levels, scales = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = levels * scales.reshape(-1, *[1] * (levels.ndim - 1))
    layers = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    (grouped, doubled), *others = ((stored[node.input[1]], stored[node.input[2]]) for node in layers)
    channels = len(doubled) // 2
    yield torch.unflatten(grouped, 1, (-1, 3)).permute(0, 2, 3, 4, 1)[:channels, :, :, 0], doubled[:channels]
    yield from others


def load_exported(network: nn.Module, path: Path, pixels: Tensor) -> None:
    """Make `network` compute what the file does, with its normalisations measured on the batch `pixels`.

    Outputs that the file lacks start at zero.
    """
    layers, bias, scale = _layers(path), torch.zeros(0), torch.zeros(0)

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        nonlocal bias, scale
        if isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            weights = {"weight": (variance + layer.eps).sqrt() * scale, "bias": mean * scale + bias}
            layer.load_state_dict({**layer.state_dict(), **weights, "running_mean": mean, "running_var": variance})
        elif isinstance(layer, nn.Conv2d | nn.Linear):
            weight, bias = next(layers)
            if layer.bias is None:
                scale = weight.flatten(1).norm(dim=1) / _FILTER_NORM + 1e-9
                layer.load_state_dict({"weight": weight / scale[:, None, None, None]})
            else:
                new = len(layer.bias) - len(bias)
                weight = torch.cat([weight, torch.zeros(new, *weight.shape[1:])])
                layer.load_state_dict({"weight": weight, "bias": torch.cat([bias, torch.zeros(new)])})

    hooks = [layer.register_forward_pre_hook(fill) for layer in network.modules()]  # called in the file's order
    with torch.no_grad():
        network.eval()(pixels)
    for hook in hooks:
        hook.remove()
    network.train()
