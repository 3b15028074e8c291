import numpy as np

from models.samples import face_batches, finder_batches
from models.scenes import CLEAR, FACE, draw_scene
from tabletop.sim.dice import EMBLEM
from tabletop.vision.pyramid import Pyramid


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
        for x, y, size, face, _ in clear.tolist():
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
