"""The jobs of one round of training. Each leaves a file in the work folder and is skipped if that file is there."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from models import photos
from models.fit import fit
from models.losses import face_loss, finder_loss
from models.mining import with_false_peaks, with_practice
from models.networks import FaceReader, Finder
from models.samples import face_batches, finder_batches
from models.scenes import Scene, draw_scene
from tabletop.sim.paint import Rng
from tabletop.vision.runtime import Network

PHOTO_SHARE = 0.25
"""Of the scenes; they hold fewer dice than drawn ones."""
RECENT_SCENES = 9000


@dataclass(frozen=True)
class Round:
    finder_steps: int
    face_steps: int
    rates: tuple[float, float]
    new_scenes: int
    """Drawn at the end of the round, for the rounds after it."""
    relabel: bool = False
    """Whether the round opens by finding the photographs' top faces afresh."""


@dataclass(frozen=True)
class Run:
    work: Path
    photos: Path | None
    seed: int

    def _rng(self, job: str) -> Rng:
        cv2.setNumThreads(1)
        torch.set_num_threads(1)
        torch.manual_seed(self.seed)
        return np.random.default_rng([self.seed, zlib.crc32(job.encode())])

    def _store(self, job: str, make: Callable[[Rng], list[Scene]]) -> None:
        path = self.work / f"{job}.pickle"
        if not path.exists():
            scenes = make(self._rng(job))
            path.with_suffix(".new").write_bytes(pickle.dumps(scenes))
            path.with_suffix(".new").replace(path)
            print(f"{job}: {len(scenes)} scenes", flush=True)

    def _load(self, kind: str, before: int, newest_only: bool = False) -> list[Scene]:
        paths = sorted(path for path in self.work.glob(f"{kind}-*.pickle") if int(path.stem.split("-")[1]) < before)
        return [scene for path in paths[-newest_only:] for scene in pickle.loads(path.read_bytes())]

    def network(self, name: str, number: int) -> Path:
        return self.work / f"{name}-{number:02}.onnx"

    def _reader(self, number: int) -> Network | None:
        """The last round's: this round's may still be training."""
        return Network(self.network("faces", number - 1), 1) if number > 1 else None

    def cut_backdrops(self) -> None:
        self._store("backdrops-00", lambda rng: photos.backdrops(rng, self.photos) if self.photos else [])

    def draw(self, number: int, count: int, part: int = 0) -> None:
        def make(rng: Rng) -> list[Scene]:
            backdrops = self._load("backdrops", 1)
            scenes = [draw_scene(rng, backdrops) for _ in range(count)]
            if not number:
                return scenes
            marker, reader = Network(self.network("finder", number), 1), self._reader(number)
            return [with_practice(rng, reader, with_false_peaks(marker, scene, 0.5)) for scene in scenes]

        self._store(f"scenes-{number:02}-{part}", make)

    def relabel(self, number: int) -> None:
        def make(rng: Rng) -> list[Scene]:
            if not self.photos:
                return []
            marker, reader = (Network(self.network(name, number - 1), 1) for name in ("finder", "faces"))
            scenes = photos.labelled_patches(rng, self.photos, marker, reader) + self._load("backdrops", 1)
            # Some photographs are so oblique that a side face is no different from a top.
            return [with_false_peaks(marker, scene, 1) for scene in scenes]

        self._store(f"photos-{number:02}", make)

    def _scenes(self, number: int) -> list[Scene]:
        """All that was made before this round, so that neither network waits for the other."""
        drawn, real = self._load("scenes", number), self._load("photos", number, newest_only=True)
        # The newest count twice: they have been seen least, and hold the newest networks' mistakes.
        drawn = drawn[-2 * RECENT_SCENES :] + drawn[-RECENT_SCENES:]
        wanted = int(len(drawn) * PHOTO_SHARE / (1 - PHOTO_SHARE)) if real else 0
        order = np.random.default_rng(number).permutation(len(real))
        return drawn + [real[order[n % len(real)]] for n in range(wanted)]

    def train(self, name: str, number: int, plan: Round) -> None:
        start, end = (self.network(name, n).with_suffix(".pt") for n in (number - 1, number))
        if end.exists():
            return
        rng, scenes = self._rng(end.stem), self._scenes(number)
        if name == "finder":
            fit(Finder(), finder_batches(rng, scenes, 16), finder_loss, plan.finder_steps, plan.rates, start, end)
        else:
            fit(FaceReader(), face_batches(rng, scenes, 128), face_loss, plan.face_steps, plan.rates, start, end)

    def finder_side(self, number: int, plan: Round) -> None:
        """What one core does while the other trains the face reader."""
        if plan.relabel:
            self.relabel(number)
        self.train("finder", number, plan)
        self.draw(number, plan.new_scenes)
