"""What each network is trained to make small."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from tabletop.vision import faces


def finder_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """A focal loss on the heat, forgiving near a die's middle, and L1 on its place."""
    logit, heat, weight = outputs[:, 0], targets[:, 0], targets[:, 1]
    chance, peak = torch.sigmoid(logit), heat > 0.999
    found = -functional.logsigmoid(logit) * (1 - chance) ** 2
    invented = -functional.logsigmoid(-logit) * chance**2 * (1 - heat) ** 4
    marking = (torch.where(peak, found, invented) * weight).sum() / peak.sum().clamp(min=1)
    error = (outputs[:, 1:] - targets[:, 2:5]).abs() * torch.tensor([1, 1, 3.0])[:, None, None]
    return marking + 0.5 * (error.sum(1) * targets[:, 5]).sum() / targets[:, 5].sum().clamp(min=1)


def face_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    face, is_die, is_clear = targets[:, 0].long(), targets[:, 1], targets[:, 2]
    which = functional.cross_entropy(outputs[:, faces.FACES], face - 1, ignore_index=-1, reduction="none")
    whether = functional.binary_cross_entropy_with_logits(outputs[:, faces.IS_DIE], is_die, reduction="none")
    clear = functional.binary_cross_entropy_with_logits(outputs[:, faces.IS_CLEAR], is_clear, reduction="none")
    place = functional.smooth_l1_loss(outputs[:, faces.PLACE], targets[:, 3:], reduction="none", beta=0.1).sum(1)
    return (which + whether + is_die * (0.5 * clear + 0.35 * place)).mean()
