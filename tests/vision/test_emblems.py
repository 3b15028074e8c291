import json
from dataclasses import replace

import cv2
import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.vision.profile import DiceProfile
from tests.vision.drawn import (
    A_LITTLE_LIKE_THE_STAR,
    GREEN,
    LEAF,
    LIKE_THE_STAR,
    RED,
    STAR,
    having_seen,
    picture,
    read_as,
    row,
)

RULED_ON = 0.999


@pytest.mark.parametrize(
    ("faces", "face", "sure"),
    [("E63", 1, True), ("E113", 6, True), ("E13", 6, False), ("E23", 1, False), ("E16", 1, False)],
)
def test_a_pictures_own_dice_say_what_its_emblem_stands_for(reader, faces, face, sure):
    emblem, *pipped = row(reader, faces)
    assert (emblem.face, emblem.sure, emblem.emblem) == (face, sure, True)
    assert emblem.open_emblem or sure
    assert all(die.sure and not die.open_emblem for die in pipped)


def test_dice_of_another_make_say_nothing(reader):
    emblem, *_ = DiceProfile().judged([*row(reader, "E23"), *row(reader, "66", RED)])
    assert (emblem.face, emblem.sure) == (1, False)


def test_two_sets_with_different_emblems_share_a_table(reader):
    dice = DiceProfile().judged([*row(reader, "E66"), *row(reader, "E113", RED, LEAF)])
    assert [(die.face, die.sure) for die in dice if die.emblem] == [(1, True), (6, True)]


@pytest.mark.parametrize(("faces", "stated"), [("E63", 6), ("E113", 1)])
def test_an_emblem_that_was_set_is_doubted_when_its_make_shows_that_face_in_pips(reader, faces, stated):
    emblem, *_ = DiceProfile().judged(row(reader, faces), stated)
    assert (emblem.face, emblem.sure, emblem.open_emblem) == (stated, False, True)


@pytest.mark.parametrize(("faces", "stated"), [("E13", 6), ("E16", 6), ("E13", 1), ("E23", 4)])
def test_an_emblem_that_was_set_is_sure_without_that_evidence(reader, faces, stated):
    emblem, *_ = DiceProfile().judged(row(reader, faces), stated)
    assert (emblem.face, emblem.sure) == (stated, True)


def test_evidence_adds_up_over_rounds_even_while_no_emblem_shows(reader):
    (emblem,) = having_seen(row(reader, "E13"), row(reader, "12")).judged(row(reader, "E", turned=1))
    assert (emblem.face, emblem.sure) == (6, True)


def test_judging_again_does_not_count_a_witness_twice(reader):
    once = DiceProfile().judged(row(reader, "E13"))
    assert DiceProfile().judged(once) == once


@pytest.mark.parametrize("face", [1, 6, 3])
def test_one_answer_settles_the_whole_make_and_its_other_colours(reader, face):
    asked, *others = row(reader, "EEE")
    assert asked.open_emblem
    dice = DiceProfile().after_answer(asked, face).judged([*others, *row(reader, "E", GREEN, turned=1)])
    assert [(die.face, die.confidence > 0.99, die.open_emblem) for die in dice] == [(face, True, False)] * 3


def test_an_answered_emblem_is_not_asked_about_again_as_a_single_pip(reader):
    asked, again, _ = (read_as(die, emblem=0.99, one=0.01) for die in row(reader, "EEE"))
    assert DiceProfile().after_answer(asked, 6).judged([again])[0].chances[5] > RULED_ON


def test_an_answer_outweighs_the_setting(reader):
    asked, other, _ = row(reader, "EEE")
    assert DiceProfile().after_answer(asked, 6).judged([other], 1)[0].face == 6


def test_a_wrong_answer_is_doubted_once_the_pips_contradict_it(reader):
    profile = DiceProfile().after_answer(row(reader, "EEE")[0], 6)
    emblem, *_ = profile.judged(row(reader, "E63"))
    assert (emblem.sure, emblem.open_emblem) == (False, True)
    assert profile.after_answer(emblem, 1).judged(row(reader, "E63"))[0].sure


def test_a_set_of_the_same_colour_swapped_in_does_not_inherit_the_emblem(reader):
    profile = having_seen(row(reader, "E66"), row(reader, "E63")).after_answer(row(reader, "EEE")[0], 1)
    assert profile.judged(row(reader, "E23"))[0].sure
    assert not profile.judged(row(reader, "E23", emblem=LEAF))[0].sure
    swapped = profile.judged(row(reader, "E11", emblem=LEAF))[0]
    assert (swapped.face, swapped.open_emblem) == (6, True)
    told = profile.after_answer(swapped, 6).judged(row(reader, "E23", emblem=LEAF))[0]
    assert (told.face, told.sure) == (6, True)


def test_an_answer_does_not_pass_to_a_like_emblem_on_another_colour(reader):
    profile = DiceProfile().after_answer(row(reader, "EEE")[0], 1)
    like = profile.judged(row(reader, "E23", GREEN, LIKE_THE_STAR))[0]
    assert (like.sure, like.open_emblem) == (False, True)


def test_a_colour_keeps_its_own_answer_when_its_emblem_looks_like_that_of_another(reader):
    profile = having_seen(row(reader, "E66")).after_answer(row(reader, "EEE")[0], 1)
    profile = profile.after_answer(row(reader, "E23", GREEN, LIKE_THE_STAR)[0], 6)
    dice = profile.judged([*row(reader, "E23"), *row(reader, "E23", GREEN, LIKE_THE_STAR)])
    assert [(die.face, die.sure) for die in dice if die.emblem] == [(1, True), (6, True)]
    seen_as_the_other = profile.judged(row(reader, "E23", GREEN))[0]
    assert seen_as_the_other.face == 6 or not seen_as_the_other.sure


def test_like_emblems_on_a_colour_that_shows_both_ones_and_sixes_are_answered_apart(reader):
    star, like = (row(reader, "E23", emblem=seed)[0] for seed in (STAR, LIKE_THE_STAR))
    profile = having_seen(row(reader, "E16"), row(reader, "16")).after_answer(star, 1)
    assert profile.judged([like])[0].open_emblem
    dice = profile.after_answer(like, 6).judged([star, like])
    assert [(die.face, die.open_emblem) for die in dice] == [(1, False), (6, False)]


def test_with_two_emblems_on_one_colour_a_single_pipped_six_does_not_settle_them(reader):
    assert max(row(reader, "E63")[0].chances) > RULED_ON
    dice = [*row(reader, "E63"), *row(reader, "E23", emblem=A_LITTLE_LIKE_THE_STAR)]
    assert [max(die.chances) > RULED_ON for die in DiceProfile().judged(dice) if die.emblem] == [False, False]
    after_many_sixes = having_seen(*[dice] * 8).judged(dice)
    assert [die.chances[0] > RULED_ON for die in after_many_sixes if die.emblem] == [True, True]


def test_no_pips_settle_one_of_two_unlike_emblems_on_one_colour(reader):
    dice = [*row(reader, "E63"), *row(reader, "E23", emblem=LEAF)]
    assert [die.sure for die in having_seen(*[dice] * 8).judged(dice) if die.emblem] == [False, False]


def test_a_single_pip_on_plain_dice_is_not_held_up_by_the_thought_of_an_emblem(reader):
    one, *others = row(reader, "113")
    assert max(DiceProfile().judged([read_as(one, one=0.997, emblem=0.003), *others])[0].chances) > RULED_ON


def test_a_round_emblem_among_plain_dice_of_its_colour_is_not_settled_by_their_single_pip(reader):
    profile = having_seen(row(reader, "123456"))
    one, *others = row(reader, "1166", turned=1)
    assert max(profile.judged([read_as(one, emblem=0.7, one=0.3), *others])[0].chances) < RULED_ON


def test_a_single_pip_that_may_be_the_emblem_which_stands_for_six_stays_in_doubt(reader):
    profile = DiceProfile().after_answer(row(reader, "EEE")[0], 6)
    one, *others = row(reader, "166", turned=1)
    cocked = replace(one, look=replace(one.look, clear=0.5))  # or its likeness to the emblem would be weighed
    assert not profile.judged([read_as(cocked, one=0.98, emblem=0.02), *others])[0].sure


def test_the_command_takes_auto_and_keeps_its_default(tmp_path):
    cv2.imwrite(path := str(tmp_path / "dice.png"), picture("E113"))

    def faces(*options):
        printed = CliRunner().invoke(app, ["read", "--json", "--die-px", "36", *options, path]).stdout
        return sorted(die["face"] for die in json.loads(printed)["dice"])

    assert (faces(), faces("--emblem", "auto")) == ([1, 1, 1, 3], [1, 1, 3, 6])
