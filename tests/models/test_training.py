import numpy as np
import pytest

from models.recipe import FINE_TUNING, FROM_SCRATCH
from models.samples import face_batches, finder_batches
from models.scenes import draw_scene
from tabletop.assets import asset
from tabletop.vision.runtime import Network


@pytest.mark.parametrize("recipe", [FINE_TUNING, FROM_SCRATCH])
def test_the_rate_falls_to_nothing_with_no_jump_between_rounds(recipe):
    for name in recipe.steps:
        starts, ends = zip(*(recipe.rates(name, number) for number in range(1, recipe.rounds + 1)), strict=True)
        assert (starts[0], ends[-1]) == (recipe.rate[name], 0)
        assert starts[1:] == ends[:-1]


@pytest.mark.parametrize(("name", "batches", "size"), [("finder", finder_batches, 4), ("faces", face_batches, 48)])
def test_a_shipped_network_taken_up_and_exported_again_gives_its_outputs(monkeypatch, tmp_path, name, batches, size):
    pytest.importorskip("torch")
    pytest.importorskip("onnx")
    from models.export import export
    from models.rounds import TASKS
    from models.take_up import load_exported

    monkeypatch.setattr("models.samples._SHUFFLED_SCENES", 20)
    rng, shipped = np.random.default_rng(0), asset("models", "weights") / f"{name}.onnx"
    network, (pixels, _) = TASKS[name].network(), next(batches(rng, [draw_scene(rng) for _ in range(4)], size))
    load_exported(network, shipped, network.given(pixels))
    export(network, [pixels], tmp_path / "exported.onnx")
    expected = Network(shipped, 1)(pixels)
    assert np.abs(Network(tmp_path / "exported.onnx", 1)(pixels) - expected).mean() < 0.05 * expected.std()
