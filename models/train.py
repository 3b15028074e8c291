"""Train the finder and the face reader on two cores. Run it again to resume.

python -m models.train --photos FOLDER
"""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from models.calibrate import calibrate
from models.rounds import Round, Run
from tabletop.assets import asset

FIRST_SCENES = 2500
ROUNDS = (
    Round(1200, 1200, (1, 0.7), 3500),
    Round(600, 1800, (0.8, 0.8), 3000, relabel=True),
    Round(2000, 2000, (0.8, 0.8), 8000),
    Round(1400, 2000, (0.7, 0.7), 6000, relabel=True),
    Round(2000, 2000, (0.6, 0.6), 7000),
    Round(1400, 2000, (0.55, 0.45), 6000, relabel=True),
    Round(2000, 2000, (0.45, 0.27), 6000),
    Round(4000, 2400, (0.27, 0), 4500, relabel=True),
    Round(1200, 1500, (0.13, 0), 0),
    Round(1500, 2000, (0.5, 0.55), 5000, relabel=True),
    Round(2000, 2700, (0.55, 0.53), 6000),
    Round(2000, 2700, (0.53, 0.47), 6000),
    Round(2000, 2700, (0.47, 0.38), 5000, relabel=True),
    Round(2000, 2700, (0.38, 0.29), 6000),
    Round(2000, 2700, (0.29, 0.19), 5000, relabel=True),
    Round(2000, 2700, (0.19, 0.09), 6000),
    Round(4000, 2700, (0.09, 0), 0),
)


def _side_by_side(*jobs: Callable[[], None]) -> None:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for running in [pool.submit(job) for job in jobs]:
            running.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--photos", type=Path, help="a folder of photographs with a labels.json (see README.md here)")
    parser.add_argument("--work", type=Path, default=Path("work"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=asset("models", "weights"), help="for the finished weights")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    args.work.mkdir(parents=True, exist_ok=True)
    run = Run(args.work, args.photos, args.seed)
    run.cut_backdrops()
    _side_by_side(*(partial(run.draw, 0, FIRST_SCENES, part) for part in (0, 1)))
    for number, plan in enumerate(ROUNDS, 1):
        _side_by_side(partial(run.finder_side, number, plan), partial(run.train, "faces", number, plan))
    args.out.mkdir(parents=True, exist_ok=True)
    for name in ("finder", "faces"):
        shutil.copyfile(run.network(name, len(ROUNDS)), args.out / f"{name}.onnx")
    calibrate(args.out)


if __name__ == "__main__":
    main()
