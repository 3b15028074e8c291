"""What each network is trained to make small."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from tabletop.vision import faces, leans

_LEANS = torch.tensor(leans.GRID, dtype=torch.float32)
_LEAN_SPREAD = 0.55 * leans.STEP


def finder_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """A focal loss on the heat, forgiving near a die's middle, and L1 on its place."""
    logit, heat, weight = outputs[:, 0], targets[:, 0], targets[:, 1]
    chance, peak = torch.sigmoid(logit), heat > 0.999
    found = -functional.logsigmoid(logit) * (1 - chance) ** 2
    invented = -functional.logsigmoid(-logit) * chance**2 * (1 - heat) ** 4
    marking = (torch.where(peak, found, invented) * weight).sum() / peak.sum().clamp(min=1)
    error = (outputs[:, 1:] - targets[:, 2:5]).abs() * torch.tensor([1, 1, 3.0])[:, None, None]
    return marking + 0.5 * (error.sum(1) * targets[:, 5]).sum() / targets[:, 5].sum().clamp(min=1)


def scout_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """A missed die costs a question and a false alarm only a little time. The cells round a die's middle are free."""
    logit, heat, weight = outputs[:, 0], targets[:, 0], targets[:, 1]
    missed = -functional.logsigmoid(logit) * (heat > 0.999)
    invented = -functional.logsigmoid(-logit) * (functional.max_pool2d(heat, 3, 1, 1) < 0.999)
    return ((5 * missed + invented) * weight).mean()


def _face_losses(outputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Of which face it is, whether it is a die, whether it can be read and where it lies."""
    face, is_die, is_clear = targets[:, 0].long(), targets[:, 1], targets[:, 2]
    which = functional.cross_entropy(outputs[:, faces.FACES], face - 1, ignore_index=-1, reduction="none")
    whether = functional.binary_cross_entropy_with_logits(outputs[:, faces.IS_DIE], is_die)
    clear = functional.binary_cross_entropy_with_logits(outputs[:, faces.IS_CLEAR], is_clear, reduction="none")
    place = functional.smooth_l1_loss(outputs[:, faces.PLACE], targets[:, 3:6], reduction="none", beta=0.1).sum(1)
    return which.mean(), whether, (is_die * clear).mean(), (is_die * place).mean()


def face_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    which, whether, clear, place = _face_losses(outputs, targets)
    known = targets[:, 6].isfinite()
    lean = functional.smooth_l1_loss(outputs[known, faces.LEAN], targets[known, 6:], reduction="sum", beta=0.3)
    return 2 * which + whether + 0.5 * clear + 0.3 * place + 0.35 * lean / len(targets)


def close_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """Telling dice from other things is much the larger loss, and would leave little for telling faces apart."""
    which, whether, clear, _ = _face_losses(outputs, targets)
    return 2 * which + 0.3 * (whether + clear)


def view_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    is_die, shown = targets[:, 0], targets[:, 2:].reshape(-1, 3, 3)
    near = torch.exp(-(torch.cdist(shown[..., :2], _LEANS[None]) ** 2) / (2 * _LEAN_SPREAD**2))
    wanted = (near * shown[..., 2:]).sum(1)
    lean = functional.cross_entropy(outputs[:, leans.LOGITS], wanted / (wanted.sum(1, keepdim=True) + 1e-6))
    size = functional.smooth_l1_loss(outputs[:, faces.PLACE][:, 2], targets[:, 1], reduction="none", beta=0.1)
    whether = functional.binary_cross_entropy_with_logits(outputs[:, faces.IS_DIE], is_die)
    return lean + whether + 0.5 * (is_die * size).mean()
