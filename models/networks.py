"""The two networks, and their export to ONNX."""

from __future__ import annotations

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from tabletop.vision.faces import CROP, OUTPUTS


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _conv(channels, channels)[:2]

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.branch(features))


class Finder(nn.Module):
    """Centred pixels in; for each 4x4 cell a die's logit, offset (x, y) and log size out."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Conv2d(48, 16, 1)
        self.body = nn.Sequential(
            _conv(3, 16, 2, 4), _conv(16, 24, 2), _Residual(24), _conv(24, 48, 2), _Residual(48), _Residual(48)
        )
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[:4], -4)

    def forward(self, pixels: Tensor) -> Tensor:
        return nn.functional.pixel_shuffle(self.head(self.body(pixels)), 2)


class FaceReader(nn.Module):
    """A crop in; the columns that `tabletop.vision.faces` names out."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 24, 2, 4),
            _conv(24, 24),
            _conv(24, 48, 2),
            _Residual(48),
            _conv(48, 80, 2),
            _Residual(80),
            _Residual(80),
            _conv(80, 112, 2),
        )
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(112 * (CROP // 16) ** 2, 160), nn.ReLU(), nn.Linear(160, OUTPUTS)
        )

    def forward(self, crops: Tensor) -> Tensor:
        outputs: Tensor = self.head(self.body(crops))
        return outputs


def export(network: nn.Module, path: Path) -> None:
    free = {0: "n", 2: "height", 3: "width"} if isinstance(network, Finder) else {0: "n"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but writes opset 13
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 3, CROP, CROP),),
            path,
            input_names=["pixels"],
            output_names=["outputs"],
            dynamic_axes={"pixels": free, "outputs": {axis: f"out_{name}" for axis, name in free.items()}},
            opset_version=13,
            dynamo=False,
        )
