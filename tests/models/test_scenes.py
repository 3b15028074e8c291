import math

import numpy as np
import pytest

from models.samples import face_batches, finder_batches
from models.scene import CLEAR, FACE
from models.scenes import draw_scene
from models.slanted import UP, face_leans, rectified
from tabletop.assets import asset
from tabletop.sim.canvas import Slant
from tabletop.sim.dice import EMBLEM
from tabletop.vision import faces
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.runtime import Network


def scenes(seed, count):
    rng = np.random.default_rng(seed)
    return [draw_scene(rng) for _ in range(count)]


def test_a_seed_gives_the_same_scenes():
    assert [scene.jpeg for scene in scenes(1, 3)] == [scene.jpeg for scene in scenes(1, 3)]
    assert scenes(1, 1)[0].jpeg != scenes(2, 1)[0].jpeg


def test_the_labels_agree_with_what_the_shipped_reader_sees(reader):
    agreed = []
    for scene in scenes(3, 25):
        clear = scene.dice[(scene.dice[:, FACE] > 0) & (scene.dice[:, CLEAR] > 0)]
        for x, y, size, face, *_ in clear.tolist():
            dice = reader.judge(Pyramid(scene.picture()), np.array([[x, y, size, 0.9]]), 1)
            agreed.append([die.face for die in dice] == [1 if face == EMBLEM else face])
    assert len(agreed) > 100
    assert np.mean(agreed) > 0.93


def test_batches_mark_every_kind_of_sample():
    rng, drawn = np.random.default_rng(0), scenes(4, 12)
    pixels, targets = next(finder_batches(rng, drawn, 8))
    assert (pixels.shape[1] // 4, pixels.shape[3], targets[:, 0].max()) == (targets.shape[2], 3, 1)
    crops, labels = next(face_batches(rng, drawn, 256))
    assert crops.shape == (256, 48, 48, 3)
    assert set(labels[:, 0].tolist()) == set(range(8))


def test_a_rectified_scenes_labels_lie_on_the_tops_that_the_low_reader_sees():
    rng, low_reader, agreed = np.random.default_rng(5), Network(asset("models", "weights") / "low_faces.onnx", 1), []
    for part in (part for _ in range(14) for part in rectified(rng, draw_scene(rng, ordinary=True, low=True))):
        dice = part.dice[(part.dice[:, FACE] > 0) & (np.abs(part.dice[:, :2] - 128) < 100).all(1)]
        outputs = faces.read_spots(low_reader, Pyramid(part.picture()), dice[:, :FACE])
        agreed += (outputs[:, faces.FACES].argmax(1) + 1 == dice[:, FACE]).tolist()
    assert len(agreed) > 30
    assert np.mean(agreed) > 0.85


def test_a_die_that_faces_a_low_camera_leans_its_top_up_and_its_side_down():
    top, side, _ = np.degrees(face_leans(Slant(math.radians(60), UP, 0), 0))
    assert [*top, *side] == pytest.approx([0, -60, 0, 30], abs=0.01)
