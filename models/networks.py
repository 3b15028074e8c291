"""The networks. All that take a crop have one shape."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from tabletop.arrays import Array
from tabletop.vision import leans
from tabletop.vision.faces import CROP, LEVELS_PER_SPREAD, OUTPUTS
from tabletop.vision.runtime import MID_LEVEL


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _conv(channels, channels)[:2]

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.branch(features))


class _OnPixels(nn.Module):
    LEVEL: float
    """What one level of an input byte is worth."""

    def given(self, pixels: Array) -> Tensor:
        """The reader's bytes as the first layer takes them."""
        return (torch.from_numpy(pixels.astype("f4")).permute(0, 3, 1, 2) - MID_LEVEL) * self.LEVEL


class Finder(_OnPixels):
    """Centred pixels in; for each 4x4 cell a die's logit, offset (x, y) and log size out."""

    LEVEL = 1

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


class Scout(Finder):
    """A smaller finder, for a picture of half the size. It gives only the logit."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Conv2d(32, 4, 1)
        self.body = nn.Sequential(_conv(3, 16, 2, 4), _conv(16, 24, 2), _conv(24, 32, 2), _Residual(32))


class FaceReader(_OnPixels):
    """A crop in; the columns that `tabletop.vision.faces` names out."""

    LEVEL = 1 / LEVELS_PER_SPREAD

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
        self.features = nn.Sequential(nn.Flatten(), nn.Linear(112 * (CROP // 16) ** 2, 160), nn.ReLU())
        self.head = nn.Linear(160, OUTPUTS)

    def forward(self, crops: Tensor) -> Tensor:
        outputs: Tensor = self.head(self.features(self.body(crops)))
        return outputs


class Viewer(FaceReader):
    """A crop of a whole die in; the columns that `tabletop.vision.leans` names out."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Linear(160, leans.LOGITS.stop)
