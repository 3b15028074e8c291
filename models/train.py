"""Train the reader's networks, export them and fit the confidence. Run it again to resume.

python -m models.train --photos FOLDER
"""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from models.calibrate import calibrate
from models.recipe import FINE_TUNING, FROM_SCRATCH
from models.rounds import TASKS, Run
from tabletop.assets import asset

_HEAP = str(1 << 30)
"""Bytes that glibc keeps. Otherwise every step gives its tensors back to the system, and faults them in again."""


def _side_by_side(pool: Executor, *jobs: Callable[[], None]) -> None:
    for running in [pool.submit(job) for job in jobs]:
        running.result()


def train(run: Run, out: Path, cores: int) -> None:
    run.work.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        _side_by_side(pool, run.cut_backdrops, *(partial(run.take_up, name) for name in TASKS))
        for number in range(1, run.recipe.rounds + 1):
            _side_by_side(pool, partial(run.relabel, number), *(partial(run.draw, number, half) for half in (0, 1)))
            _side_by_side(pool, *(partial(run.train, name, number) for name in run.recipe.steps))
        _side_by_side(pool, *(partial(run.draw_unseen, third) for third in range(3)))
    out.mkdir(parents=True, exist_ok=True)
    for name in TASKS:
        shutil.copyfile(run.network(name, run.recipe.rounds), out / f"{name}.onnx")
    calibrate(out, run.unseen_scenes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--photos", type=Path, help="a folder of photographs with a labels.json (see README.md here)")
    parser.add_argument(
        "--start",
        type=Path,
        default=asset("models", "weights"),
        help="a folder with the weights to be fine-tuned (default: the shipped ones)",
    )
    parser.add_argument("--from-scratch", action="store_true", help="start from random weights, and train for longer")
    parser.add_argument("--work", type=Path, default=Path("work"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=asset("models", "weights"), help="for the finished weights")
    parser.add_argument("--cores", type=int, choices=(1, 2), default=2)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(MALLOC_MMAP_THRESHOLD_=_HEAP, MALLOC_TRIM_THRESHOLD_=_HEAP)
    recipe, start = (FROM_SCRATCH, None) if args.from_scratch else (FINE_TUNING, args.start)
    train(Run(recipe, start, args.work, args.photos, args.seed), args.out, args.cores)


if __name__ == "__main__":
    main()
