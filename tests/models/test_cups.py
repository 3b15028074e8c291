import numpy as np
import pytest

from models.cups.scenes import Stock, draw_scene
from tabletop.vision import cups


def test_the_shipped_network_finds_the_cups_and_arms_that_fresh_scenes_are_labelled_with():
    rng, finder = np.random.default_rng(99), cups.CupFinder()
    stock, found, agreed = Stock(rng, 6), [], []
    for picture, targets in (draw_scene(rng, stock) for _ in range(20)):
        sight = finder.look(picture, cups.DIE_PX)
        agreed.append(((sight.arms > 0.5) == (targets[cups.ARM] > 0.5)).mean())
        for row, column in np.argwhere(targets[cups.MIDDLE] == 1):
            x, y = (np.array([column, row]) + 0.5 + targets[[cups.FOOT_X, cups.FOOT_Y], row, column]) * cups.STRIDE
            found.append(any(np.hypot(cup.x - x, cup.y - y) < 2 * cups.DIE_PX for cup in sight.cups))
    assert np.mean(found) > 0.6
    assert np.mean(agreed) > 0.92


def test_the_recipe_exports_a_network_that_the_finder_loads(tmp_path):
    pytest.importorskip("torch")
    from models.cups.__main__ import main

    main(["--scenes", "4", "--steps", "2", "--float32", "--out", str(tmp_path / "cups.onnx")])
    assert cups.CupFinder(tmp_path / "cups.onnx").look(np.zeros((200, 360, 3), np.uint8), 30).arms.shape == (5, 9)
