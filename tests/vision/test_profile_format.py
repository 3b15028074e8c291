import json
from pathlib import Path

import numpy as np
import pytest

from tabletop.vision.dice_sets import MOST_COLOURS, MOST_VIEWS, DiceSet, View
from tabletop.vision.examples import Example
from tabletop.vision.look import RINGS, SPOKES
from tabletop.vision.profile import MOST_EXAMPLES, MOST_SETS, DiceProfile
from tabletop.vision.profile_format import MOST_BYTES, ProfileError, from_bytes, to_bytes
from tests.vision.drawn import having_seen, read_as, row

VERSION_ONE = Path(__file__).parents[1] / "fixtures" / "dice-profile-v1" / "profile.json"


def learnt(reader):
    return having_seen(row(reader, "E12345")).after_answer(row(reader, "EEE")[0], 6)


def test_what_was_learnt_survives_storing(reader):
    for profile in (from_bytes(to_bytes(learnt(reader))), from_bytes(VERSION_ONE.read_bytes())):
        emblem, three = row(reader, "E3", turned=1)
        dice = profile.judged([emblem, read_as(three, three=0.97, five=0.03)])
        assert [(die.face, die.sure) for die in dice] == [(6, True), (3, True)]


def test_a_sets_tally_and_the_pips_that_its_emblem_passed_for_survive_storing(reader):
    profile = having_seen(row(reader, "E12345")).after_showing([read_as(row(reader, "EEE")[0], two=1)], 6)
    stored = from_bytes(to_bytes(profile))
    assert (stored.sets_met(), stored.sets[0].taken_for) == (profile.sets_met(), 2)


def test_whether_the_networks_agreed_with_an_answer_survives_storing(reader):
    two, four = row(reader, "24")
    profile = DiceProfile().after_answer(two, 2).after_answer(four, 5)
    assert [example.trusted for example in from_bytes(to_bytes(profile)).examples] == [True, False]


def test_the_fullest_profile_fits_the_cap():
    pattern, colour = np.ones((RINGS, SPOKES)), (-100 / 3,) * 3
    fullest = DiceSet((colour,) * MOST_COLOURS, np.full(7, 100 / 3), (View(pattern),) * MOST_VIEWS)
    data = to_bytes(DiceProfile((fullest,) * MOST_SETS, (Example(colour, 1, pattern),) * MOST_EXAMPLES))
    assert len(data) < MOST_BYTES
    assert len(from_bytes(data).examples) == MOST_EXAMPLES


def changed(change):
    stored = json.loads(VERSION_ONE.read_bytes())
    change(stored)
    return json.dumps(stored).encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: b"\xff\x00", "damaged"),
        (lambda: VERSION_ONE.read_bytes()[:-40], "damaged"),
        (lambda: b" " * (MOST_BYTES + 1), "the most is"),
        (lambda: changed(lambda stored: stored.update(version=3)), "another version"),
        (lambda: changed(lambda stored: stored["examples"][0].update(kind=9)), "damaged"),
        (lambda: changed(lambda stored: stored["examples"][0].update(pattern="AAAA")), "damaged"),
        (lambda: changed(lambda stored: stored["emblems"][0].update(ones=float("nan"))), "damaged"),
    ],
)
def test_bytes_that_are_no_profile_are_refused_with_the_cause(data, cause):
    with pytest.raises(ProfileError, match=cause):
        from_bytes(data())
