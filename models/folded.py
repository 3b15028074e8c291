"""Taking up training from floating-point ONNX files, in which each normalisation is folded into its convolution."""

from __future__ import annotations

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

_FILTER_NORM = 1.2
"""About where training leaves a filter. Its size has no effect before a normalisation, but sets how fast it learns."""


def load_folded(network: nn.Module, path: Path, pixels: Tensor) -> None:
    """Make `network` compute what the file does, with its normalisations measured on the batch `pixels`."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    layers = (node for node in graph.node if node.op_type in ("Conv", "Gemm"))
    bias, scale = torch.zeros(0), torch.zeros(0)

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        nonlocal bias, scale
        if isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            weights = {"weight": (variance + layer.eps).sqrt() * scale, "bias": mean * scale + bias}
            layer.load_state_dict({**layer.state_dict(), **weights, "running_mean": mean, "running_var": variance})
        elif isinstance(layer, nn.Conv2d | nn.Linear):
            weight, bias = (stored[name] for name in next(layers).input[1:])
            if layer.bias is None:
                scale = weight.flatten(1).norm(dim=1) / _FILTER_NORM + 1e-9
                layer.load_state_dict({"weight": weight / scale[:, None, None, None]})
            else:
                layer.load_state_dict({"weight": weight, "bias": bias})

    hooks = [layer.register_forward_pre_hook(fill) for layer in network.modules()]  # called in the file's order
    with torch.no_grad():
        network.eval()(pixels)
    for hook in hooks:
        hook.remove()
    network.train()
