"""One network's training for one round, from the last round's checkpoint to the next."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.optim import swa_utils

from models.export import export
from models.networks import FaceReader, Finder
from tabletop.arrays import Array

MATRIX_RATE = 0.012
MATRIX_DECAY = 0.03
OTHER_RATE = 0.003
WARM_UP_STEPS = 60
AVERAGING = 0.995


def _orthogonalise(update: Tensor, in_halves: bool) -> Tensor:
    """Muon's Newton-Schulz step. torch.optim.Muon takes no convolutions, and its bfloat16 is slow on most CPUs."""
    matrix = (update / (update.norm() + 1e-7)).to(torch.bfloat16 if in_halves else torch.float32)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


def fit(
    network: Finder | FaceReader,
    batches: Iterator[tuple[Array, Array]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    steps: int,
    rates: tuple[float, float],
    start: Path,
    end: Path,
) -> None:
    """Train with the rate's factor running between `rates`; write the checkpoint `end` and an ONNX file beside it."""
    weights = [weight for weight in network.parameters() if weight.ndim > 1]
    for weight in weights:
        if weight.ndim == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    matrices = [weight for weight in weights if weight is not network.head.weight][1:]
    others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
    adam = torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.99), fused=True)
    momenta = [torch.zeros(len(matrix), matrix[0].numel()) for matrix in matrices]
    if start.exists():
        saved = torch.load(start)
        network.load_state_dict(saved["network"])
        if "adam" in saved:
            adam.load_state_dict(saved["adam"])
            momenta = saved["momenta"]
    average = swa_utils.AveragedModel(network, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(AVERAGING**4))

    quick_halves = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # elsewhere bfloat16 is emulated
    began, losses = time.process_time(), []
    for step, (inputs, targets) in zip(range(steps), batches, strict=False):
        factor = (rates[0] + (rates[1] - rates[0]) * step / steps) * min(1, (step + 1) / WARM_UP_STEPS)
        pixels = network.given(inputs).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16, enabled=quick_halves):
            outputs = network(pixels)
        loss = loss_of(outputs.float(), torch.from_numpy(targets))
        network.zero_grad()
        torch.autograd.backward(loss)
        adam.param_groups[0]["lr"] = OTHER_RATE * factor
        adam.step()
        with torch.no_grad():
            for matrix, momentum in zip(matrices, momenta, strict=True):
                assert matrix.grad is not None
                gradient = matrix.grad.flatten(1)
                momentum.mul_(0.92).add_(gradient)
                matrix.mul_(1 - MATRIX_RATE * MATRIX_DECAY * factor)
                update = _orthogonalise(gradient + 0.92 * momentum, quick_halves)
                matrix.sub_(update.view(matrix.shape), alpha=MATRIX_RATE * factor)
        if step % 4 == 0:
            average.update_parameters(network)
        losses.append(loss.item())
        if len(losses) == 400 or step == steps - 1:
            seconds = time.process_time() - began
            print(
                f"{end.stem}: step {step + 1}/{steps}, loss {sum(losses) / len(losses):.4f}, {seconds:.0f} s",
                flush=True,
            )
            losses = []

    examples, averaged = [next(batches)[0] for _ in range(40)], type(network)()
    averaged.load_state_dict(average.module.state_dict())
    swa_utils.update_bn(map(network.given, examples), averaged)
    export(averaged, examples[:16], end.with_suffix(".onnx"))
    torch.save(
        {"network": network.state_dict(), "adam": adam.state_dict(), "momenta": momenta}, end.with_suffix(".new")
    )
    end.with_suffix(".new").replace(end)
