from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import models
from models.recipe import FINE_TUNING, FROM_SCRATCH
from models.samples import face_batches, finder_batches
from models.scenes import draw_scene
from tabletop.vision.runtime import Network


@pytest.mark.parametrize("recipe", [FINE_TUNING, FROM_SCRATCH])
def test_the_rate_falls_to_nothing_with_no_jump_between_rounds(recipe):
    starts, ends = zip(*(recipe.rates(number) for number in range(1, recipe.rounds + 1)), strict=True)
    assert (starts[0], ends[-1]) == (recipe.rate, 0)
    assert starts[1:] == ends[:-1]


@pytest.mark.parametrize(("name", "batches", "size"), [("finder", finder_batches, 4), ("faces", face_batches, 48)])
def test_a_released_network_taken_up_and_exported_in_eight_bits_gives_its_outputs(
    monkeypatch, tmp_path, name, batches, size
):
    pytest.importorskip("torch")
    pytest.importorskip("onnx")
    from models.export import export
    from models.folded import load_folded
    from models.rounds import TASKS

    monkeypatch.setattr("models.samples._SHUFFLED_SCENES", 20)
    rng, released = np.random.default_rng(0), Path(models.__file__).with_name("released") / f"{name}.onnx"
    network, (pixels, _) = TASKS[name].network(), next(batches(rng, [draw_scene(rng) for _ in range(4)], size))
    load_folded(network, released, network.given(pixels))
    export(network, [pixels], tmp_path / "exported.onnx")
    (expected,) = onnxruntime.InferenceSession(released).run(None, {"pixels": network.given(pixels).numpy().copy()})
    assert np.abs(Network(tmp_path / "exported.onnx", 1)(pixels) - expected).mean() < 0.05 * expected.std()
