"""The network, and what it is trained to make small."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.cups.scenes import IGNORED, NEAR
from models.networks import Finder
from tabletop.vision import cups


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CupNetwork(Finder):
    """Centred pixels in, and the planes that `tabletop.vision.cups` names out.

    A coarse branch sees a whole hand with its cup, and the fine one keeps their outlines.
    """

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 32))
        self.halving = _layer(32, 48, 2)
        self.coarse = nn.ModuleList(_layer(48, 48) for _ in range(4))
        self.doubling = nn.ConvTranspose2d(48, 32, 2, 2)
        self.joining = _layer(32, 32)
        self.head = nn.Conv2d(32, cups.PLANES, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[cups.MIDDLE], -4)

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.body(pixels)
        coarse = self.halving(fine)
        for layer in self.coarse:
            coarse = coarse + layer(coarse)
        planes: Tensor = self.head(self.joining(torch.relu(fine + self.doubling(coarse))))
        return planes


def loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """A focal loss on the cups' middles, cross-entropy on the maps and the pose, and L1 on the foot and the radius."""
    logit, heat, near = outputs[:, cups.MIDDLE], targets[:, cups.MIDDLE], targets[:, NEAR]
    chance, peak = torch.sigmoid(logit), heat > 0.999
    found = -functional.logsigmoid(logit) * (1 - chance)
    invented = -functional.logsigmoid(-logit) * chance * (1 - heat) ** 4 * (1 - targets[:, IGNORED])
    marking = torch.where(peak, found, invented).sum() / peak.sum().clamp(min=1)
    kinds, shape = slice(cups.ARM, cups.DOWN + 1), slice(cups.FOOT_X, cups.PLANES)
    arm, cup, down = functional.binary_cross_entropy_with_logits(
        outputs[:, kinds], targets[:, kinds], reduction="none"
    ).unbind(1)
    placing = (outputs[:, shape] - targets[:, shape]).abs().sum(1)
    return marking + 3 * arm.mean() + 8 * cup.mean() + ((down + 0.6 * placing) * near).sum() / near.sum().clamp(min=1)
