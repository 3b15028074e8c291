"""The jobs of one round of training. Each leaves a file in the work folder and is skipped if that file is there."""

from __future__ import annotations

import pickle
import shutil
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from models import photos
from models.export import export
from models.fit import fit
from models.losses import close_loss, face_loss, finder_loss, scout_loss, view_loss
from models.mining import with_false_peaks, with_practice, without_pictured_cubes, without_unlabelled_dice
from models.networks import FaceReader, Finder, Scout, Viewer
from models.recipe import Recipe
from models.samples import CLOSE, LOW, SCOUT_SIDES, face_batches, finder_batches
from models.scene import Kind, Scene
from models.scenes import draw_scenes, draw_unseen
from models.take_up import load_exported
from models.view_samples import view_batches
from tabletop.arrays import Array
from tabletop.sim.paint import Rng
from tabletop.vision.runtime import Network

_MEASURING_SCENES = 150


@dataclass(frozen=True)
class Task:
    """What one network learns."""

    network: type[Finder | FaceReader]
    batches: Callable[[Rng, list[Scene]], Iterator[tuple[Array, Array]]]
    loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
    kinds: tuple[Kind, ...]
    """Of the drawn scenes that it learns from."""
    photo_share: float
    """Of its scenes. They hold fewer dice than drawn ones."""
    parent: str | None = None
    """The network that it is fine-tuned from, where the starting folder has none of its own name."""


_faces, _marks = partial(face_batches, size=128), partial(finder_batches, size=16)
TASKS = {
    "faces": Task(FaceReader, _faces, face_loss, ("above",), 0.25),
    "close": Task(FaceReader, partial(_faces, view=CLOSE), close_loss, ("above", "rectified"), 0.2),
    "finder": Task(Finder, _marks, finder_loss, ("above",), 0.25),
    "scout": Task(Scout, partial(finder_batches, size=48, sides=SCOUT_SIDES), scout_loss, ("above",), 0.25),
    "view": Task(Viewer, partial(view_batches, size=128), view_loss, ("above", "low"), 0.1, "faces"),
    "low_faces": Task(FaceReader, partial(_faces, view=LOW), face_loss, ("rectified",), 0.12, "faces"),
    "low_finder": Task(Finder, _marks, finder_loss, ("rectified",), 0.1, "finder"),
}


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    start: Path | None
    """The folder of the networks to be fine-tuned. None starts from random weights."""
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

    def _load(self, kind: str, until: int, newest_only: bool = False) -> list[Scene]:
        paths = sorted(path for path in self.work.glob(f"{kind}-*.pickle") if int(path.stem.split("-")[1]) <= until)
        return [scene for path in paths[-newest_only:] for scene in pickle.loads(path.read_bytes())]

    def network(self, name: str, number: int) -> Path:
        return self.work / f"{name}-{number if name in self.recipe.steps else 0:02}.onnx"

    def _latest(self, number: int, low: bool = False) -> tuple[Network, Network] | None:
        """The finder and the face reader as a round finds them. A run from scratch begins with none."""
        if number == 1 and not self.start:
            return None
        marker, reader = (Network(self.network("low_" * low + name, number - 1), 1) for name in ("finder", "faces"))
        return marker, reader

    def cut_backdrops(self) -> None:
        self._store("backdrops-00", lambda rng: photos.backdrops(rng, self.photos) if self.photos else [])

    def draw_unseen(self, third: int) -> None:
        count = self.recipe.calibration_scenes // 3
        self._store(f"unseen-00-{third}", partial(draw_unseen, count=count))

    def unseen_scenes(self) -> list[Scene]:
        """For fitting the confidence. No network is trained on them."""
        return self._load("unseen", 0)

    def take_up(self, name: str) -> None:
        """Write the starting network as the checkpoint of round 0."""
        task, checkpoint = TASKS[name], self.network(name, 0).with_suffix(".pt")
        if not self.start or checkpoint.exists():
            return
        own = self.start / f"{name}.onnx"
        rng, network = self._rng(checkpoint.stem), task.network()
        batches = task.batches(
            rng, [scene for scene in draw_scenes(rng, _MEASURING_SCENES) if scene.kind in task.kinds]
        )
        examples = [next(batches)[0] for _ in range(8)]
        load_exported(network, own if own.exists() else own.with_stem(task.parent or name), network.given(examples[0]))
        if name in self.recipe.steps:
            export(network, examples, self.network(name, 0))
        else:
            shutil.copyfile(own, self.network(name, 0))
        torch.save({"network": network.state_dict()}, checkpoint)

    def draw(self, number: int, half: int) -> None:
        def make(rng: Rng) -> list[Scene]:
            scenes = draw_scenes(rng, self.recipe.scenes // 2, self._load("backdrops", 0))
            latest = {"above": self._latest(number), "rectified": self._latest(number, low=True)}
            for n, scene in enumerate(scenes):
                if networks := latest.get(scene.kind):
                    scenes[n] = with_practice(rng, networks[1], with_false_peaks(networks[0], scene, 0.5))
            return scenes

        self._store(f"scenes-{number:02}-{half}", make)

    def relabel(self, number: int) -> None:
        folder, latest = self.photos, self._latest(number)
        if not folder or not latest or (number - (1 if self.start else 2)) % self.recipe.relabel_every:
            return

        def make(rng: Rng) -> list[Scene]:
            scenes = photos.labelled_patches(rng, folder, *latest) + self._load("backdrops", 0)
            # Some photographs are so oblique that a side face is no different from a top.
            scenes = [without_unlabelled_dice(latest[1], with_false_peaks(latest[0], scene, 1)) for scene in scenes]
            return [with_practice(rng, latest[1], scene) for scene in scenes]

        self._store(f"photos-{number:02}", make)

    def _scenes(self, task: Task, number: int) -> list[Scene]:
        drawn = [scene for scene in self._load("scenes", number) if scene.kind in task.kinds]
        if self.start and number == self.recipe.rounds and issubclass(task.network, FaceReader):
            # So short a training tells few numerals from emblems, and would end by doubting every emblem.
            first = Network(self.network("faces", 0), 1)
            drawn = [without_pictured_cubes(first, scene) for scene in drawn]
        real = self._load("photos", number, newest_only=True)
        # The newest count twice: they have been seen least, and hold the newest networks' mistakes.
        drawn += drawn[-len(drawn) // 3 :]
        wanted = int(len(drawn) * task.photo_share / (1 - task.photo_share)) if real else 0
        order = np.random.default_rng(number).permutation(len(real))
        return drawn + [real[order[n % len(real)]] for n in range(wanted)]

    def train(self, name: str, number: int) -> None:
        start, end = (self.network(name, n).with_suffix(".pt") for n in (number - 1, number))
        if end.exists():
            return
        task = TASKS[name]
        batches = task.batches(self._rng(end.stem), self._scenes(task, number))
        fit(task.network(), batches, task.loss, self.recipe.steps[name], self.recipe.rates(name, number), start, end)
