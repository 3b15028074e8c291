import json
from itertools import islice

import cv2
import numpy as np
import pytest

from benchmarks import learning, pictures
from benchmarks.hard_tables import HardTable
from tabletop.vision.profile import DiceProfile
from tests.vision.drawn import picture


def labelled(folder, faces):
    cv2.imwrite(str(folder / "a.png"), picture("E1134"))
    (folder / "labels.json").write_text(json.dumps({"images": [{"file": "a.png", "faces": faces, "die_px": 36}]}))
    return [str(folder), "--hint", "--emblem", "auto"]


@pytest.mark.parametrize(("faces", "status", "right"), [([1, 1, 3, 4, 6], 0, 100), ([1, 1, 3, 5, 6], 1, 80)])
def test_labelled_pictures_are_scored_and_a_sure_error_fails(tmp_path, capsys, faces, status, right):
    with pytest.raises(SystemExit) as stopped:
        pictures.main(labelled(tmp_path, faces))
    assert stopped.value.code == status
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["right_pct"] == right


def test_a_bad_label_is_named(tmp_path):
    with pytest.raises(SystemExit, match=r"images\.0\.faces\.0"):
        pictures.main(labelled(tmp_path, [7]))


def test_a_night_asks_less_with_the_profile_than_without(reader):
    table = HardTable(39)
    assert table.emblem_faces == [6, 6]
    profile, remembering, forgetting = DiceProfile(), 0, 0
    for played in islice(learning.read_game(reader, table, np.random.default_rng(0)), 8):
        counts, profile = learning.settle(played, profile)
        assert not counts["wrong verdicts"]
        remembering += counts["questions"]
        forgetting += learning.settle(played, DiceProfile())[0]["questions"]
    assert remembering < forgetting
