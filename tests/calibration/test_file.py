import json
from pathlib import Path

import pytest

from tabletop.calibration.file import VERSION, CalibrationError, load_calibration, save_calibration
from tabletop.camera.base import Tuning

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_version_1_file_opens_whole_and_survives_saving(tmp_path):
    found = load_calibration(FIXTURES / "v1" / "calibration.json")
    layout = found.layout
    assert (layout.die_px, layout.emblem, layout.discard_zone) == (36.5, 6, (0.4, 0.4, 0.6, 0.6))
    assert (layout.play_area, len(layout.reference)) == ((0.1, 0.05, 0.9, 0.95), 192 * 128)
    assert (found.picture_size, found.tuning) == ((2304, 1296), Tuning(1.25, -0.7, False, (2304, 1296)))
    save_calibration(tmp_path / "c.json", found)
    assert load_calibration(tmp_path / "c.json") == found


def test_version_1s_emblem_of_1_becomes_auto_and_its_webcam_without_a_lens_position_keeps_focusing(tmp_path):
    stored = json.loads((FIXTURES / "v1" / "calibration.json").read_text())
    (tmp_path / "c.json").write_text(json.dumps(stored | {"emblem": 1, "lens_position": None}))
    found = load_calibration(tmp_path / "c.json")
    assert (found.layout.emblem, found.tuning.autofocus) == (None, True)


def test_a_version_2_file_opens_whole():
    found = load_calibration(FIXTURES / "v2" / "calibration.json")
    layout = found.layout
    assert (layout.die_px, layout.emblem, layout.discard_zone) == (31.5, None, (0.45, 0.45, 0.55, 0.55))
    assert (layout.play_area, found.tuning) == ((0.05, 0, 0.95, 1), Tuning(None, 1, True, (3840, 2160)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"version": VERSION + 1}), "newer"), ("[" * 9999, "damaged")],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(CalibrationError, match=cause) as caught:
        load_calibration(tmp_path / "c.json")
    assert caught.value.why.key == f"calibration-{cause}"
