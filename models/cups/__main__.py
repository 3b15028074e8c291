"""Draw scenes, train the network that sees cups and arms, and export it.

python -m models.cups
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from models.cups.network import CupNetwork, loss
from models.cups.scenes import CELLS, SIDE, Stock, draw_scene
from models.export import export
from tabletop.arrays import Array
from tabletop.assets import asset
from tabletop.sim.paint import Rng
from tabletop.vision import cups

SCENES, STEPS = 8000, 11_000
_BATCH, _CROP_CELLS, _RATE = 16, 24, 6e-3


def draw_scenes(rng: Rng, count: int) -> tuple[Array, Array]:
    stock = Stock(rng, max(4, count // 12))
    pictures, targets = zip(*(draw_scene(rng, stock) for _ in range(count)), strict=True)
    return np.stack(pictures), np.stack(targets)


def _batch(rng: Rng, network: CupNetwork, pictures: Array, targets: Array) -> tuple[Tensor, Tensor]:
    """Crops, each with its colours disturbed, and all mirrored or turned alike."""
    crops, wanted = [], []
    for number in rng.integers(len(pictures), size=_BATCH):
        top, left = rng.integers(CELLS - _CROP_CELLS + 1, size=2)
        crop = pictures[number, top * cups.STRIDE :, left * cups.STRIDE :]
        mixing = (np.eye(3) + rng.normal(0, 0.05, (3, 3))) * np.exp(rng.normal(0, 0.15))
        crops.append(cv2.transform(crop[: _CROP_CELLS * cups.STRIDE, : _CROP_CELLS * cups.STRIDE], mixing))
        wanted.append(targets[number, :, top : top + _CROP_CELLS, left : left + _CROP_CELLS])
    pixels, planes = network.given(np.stack(crops)), torch.from_numpy(np.stack(wanted)).float()
    for axis, plane in ((2, cups.FOOT_Y), (3, cups.FOOT_X)):
        if rng.random() < 0.5:
            pixels, planes = pixels.flip(axis), planes.flip(axis)
            planes[:, plane] *= -1
    if rng.random() < 0.5:
        pixels, planes = pixels.transpose(2, 3), planes.transpose(2, 3)
        planes[:, [cups.FOOT_X, cups.FOOT_Y]] = planes[:, [cups.FOOT_Y, cups.FOOT_X]]
    return pixels.contiguous(memory_format=torch.channels_last), planes


def train(rng: Rng, network: CupNetwork, pictures: Array, targets: Array, steps: int, bfloat16: bool) -> None:
    network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1, 1.6 * (1 - step / steps))
    )
    recent = []
    for step in range(1, steps + 1):
        pixels, wanted = _batch(rng, network, pictures, targets)
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            outputs = network(pixels)
        error = loss(outputs.float(), wanted)
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        rates.step()
        recent.append(error.item())
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(recent[-500:]):.3f}, {time.process_time():.0f} CPU-seconds", flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", type=int, default=SCENES)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path, default=asset("models", "weights") / "cups.onnx")
    parser.add_argument("--float32", action="store_true", help="quicker on a processor that lacks bfloat16")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    rng, network = np.random.default_rng(args.seed), CupNetwork()
    pictures, targets = draw_scenes(rng, args.scenes)
    train(rng, network, pictures, targets, args.steps, not args.float32)
    export(network, list(pictures[:256].reshape(-1, 1, SIDE, SIDE, 3)), args.out)


if __name__ == "__main__":
    main()
