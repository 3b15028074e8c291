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
    assert [(die.face, max(die.chances) > 0.99, die.open_emblem) for die in dice] == [(face, True, False)] * 3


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
    assert (swapped.sure, swapped.open_emblem) == (False, True)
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
    assert [(die.face, max(die.chances) > RULED_ON) for die in dice] == [(1, True), (6, True)]


def test_with_two_emblems_on_one_colour_a_single_pipped_six_does_not_settle_them(reader):
    dice = [*row(reader, "E63"), *row(reader, "E23", emblem=A_LITTLE_LIKE_THE_STAR)]
    assert [die.sure for die in DiceProfile().judged(dice) if die.emblem] == [False, False]
    assert having_seen(*[dice] * 8).judged(dice)[0].chances[0] > RULED_ON


def test_no_pips_settle_an_emblem_that_is_nothing_like_the_one_known_on_its_colour(reader):
    dice = [*row(reader, "E63"), *row(reader, "E23", emblem=LEAF)]
    assert not having_seen(*[dice] * 8).judged(dice)[3].sure


def test_a_single_pip_on_plain_dice_is_not_held_up_by_the_thought_of_an_emblem(reader):
    one, *others = row(reader, "113")
    assert max(DiceProfile().judged([read_as(one, one=0.9997, emblem=3e-4), *others])[0].chances) > RULED_ON


def test_a_round_emblem_among_plain_dice_of_its_colour_is_not_settled_by_their_single_pip(reader):
    profile = having_seen(row(reader, "123456"))
    one, *others = row(reader, "1166", turned=1)
    assert max(profile.judged([read_as(one, emblem=0.7, one=0.3), *others])[0].chances) < RULED_ON


def test_a_single_pip_that_may_be_the_emblem_which_stands_for_six_stays_in_doubt(reader):
    profile = DiceProfile().after_answer(row(reader, "EEE")[0], 6)
    one, *others = row(reader, "166", turned=1)
    cocked = replace(one, look=replace(one.look, clear=0.5))  # or its likeness to the emblem would be weighed
    assert not profile.judged([read_as(cocked, one=0.98, emblem=0.02), *others])[0].sure


@pytest.mark.parametrize("answered", [True, False])
def test_what_is_known_of_one_emblem_does_not_settle_another_makes_that_passes_for_a_pip(reader, answered):
    profile = having_seen(row(reader, "EE166"), row(reader, "E1663"))
    if answered:
        profile = profile.after_answer(row(reader, "EEE")[0], 1)
    another = read_as(row(reader, "EEE", emblem=LEAF)[0], one=0.9, emblem=0.1)
    assert max(profile.judged([another])[0].chances) < RULED_ON


def test_what_is_half_pip_and_half_emblem_is_asked_about_once_though_its_colour_seems_plain(reader):
    profile = having_seen(*[row(reader, "123456")] * 2)
    first, again = (read_as(row(reader, "123", turned=n)[0], one=0.7, emblem=0.3) for n in (1, 2))
    assert max(profile.judged([first])[0].chances) < RULED_ON
    assert profile.after_answer(first, 1).judged([again])[0].chances[0] > RULED_ON


def test_a_verdict_rests_on_pips_alone_only_once_there_are_too_many_to_be_another_makes(reader):
    assert max(row(reader, "E63")[0].chances) < RULED_ON
    assert having_seen(*[row(reader, "E63")] * 6).judged(row(reader, "E63"))[0].chances[0] > RULED_ON


def passing_for(die, pips):
    """An emblem that the networks are sure is so many pips."""
    return read_as(die, **{pips: 1, "emblem": 1e-5})


@pytest.mark.parametrize(
    ("pips", "others", "stated"), [("one", "12345", None), ("two", "23456", 1), ("three", "23456", 1)]
)
def test_an_emblem_that_passes_for_pips_is_doubted_when_its_face_never_turns_up(reader, pips, others, stated):
    reveal = [passing_for(row(reader, "EEE")[0], pips), *row(reader, others)]
    assert max(DiceProfile().judged(reveal, stated)[0].chances) > RULED_ON
    assert max(having_seen(*[reveal] * 3).judged(reveal, stated)[0].chances) < RULED_ON


@pytest.mark.parametrize(("others", "doubted"), [((), True), ((RED,), True), ((RED, GREEN), False)])
def test_a_run_of_threes_raises_no_doubt_if_two_other_colours_show_their_emblem_plainly(reader, others, doubted):
    reveal = [*row(reader, "33332"), *(die for hue in others for die in row(reader, "E2", hue))]
    assert (max(having_seen(reveal).judged(reveal, 1)[0].chances) < RULED_ON) == doubted


@pytest.mark.parametrize("missing", "123456")
def test_no_face_may_be_missing_from_38_dice_without_a_doubt(reader, missing):
    dice = row(reader, "123456".replace(missing, ""))
    assert max(having_seen(dice).judged(dice)[-1].chances) > RULED_ON
    assert all(max(die.chances) < RULED_ON for die in having_seen(*[dice] * 7).judged(dice))


def test_the_tally_of_fair_dice_raises_no_doubt(reader):
    dice = row(reader, "123456")
    assert all(max(die.chances) > RULED_ON for die in having_seen(*[dice] * 20).judged(dice))


def test_one_answer_puts_in_doubt_every_die_with_the_pips_that_an_emblem_passed_for(reader):
    asked, other, _ = (passing_for(die, "one") for die in row(reader, "EEE"))
    assert not DiceProfile().after_answer(asked, 6).judged([other])[0].sure


def as_a_skull(die):
    """An emblem whose eyes the networks take for a two, on a die that they find a little odd."""
    read = read_as(die, two=1, emblem=3e-4)
    return replace(read, look=replace(read.look, real=0.98))


@pytest.mark.parametrize("stated", [None, 1, 6])
def test_a_hint_of_an_emblem_in_a_sure_two_holds_up_a_verdict_from_the_first_reveal(reader, stated):
    skull, *others = row(reader, "E23")
    read, two, _ = DiceProfile().judged([as_a_skull(skull), *others], stated)
    assert read.chances[1] < RULED_ON < two.chances[1]


def test_a_two_with_a_hint_of_an_emblem_is_cleared_by_the_known_faces_of_its_make(reader):
    two = as_a_skull(row(reader, "123456", turned=1)[1])
    assert having_seen(row(reader, "123456")).judged([two])[0].chances[1] > RULED_ON


def test_a_single_pip_with_a_trace_of_an_emblem_is_asked_about_once_while_no_six_has_shown(reader):
    first, again = (read_as(row(reader, "123", turned=n)[0], one=1, emblem=8e-4) for n in (1, 2))
    assert DiceProfile().judged([first])[0].chances[0] < RULED_ON
    assert DiceProfile().judged([first], 1)[0].chances[0] > RULED_ON
    assert DiceProfile().after_answer(first, 1).judged([again])[0].chances[0] > RULED_ON
    assert having_seen(row(reader, "236")).judged([first])[0].chances[0] > RULED_ON


def test_another_makes_sixes_do_not_clear_a_second_look_of_single_pip(reader):
    profile = having_seen(*[row(reader, "123456")] * 2)
    emblem, pip = (read_as(die, one=1, emblem=8e-4) for die in (row(reader, "EEE")[0], row(reader, "123", turned=1)[0]))
    assert profile.judged([emblem])[0].chances[0] < RULED_ON < profile.judged([pip])[0].chances[0]


def test_two_designs_on_one_colour_need_one_answer_each(reader):
    star, leaf = (row(reader, "E23", emblem=seed)[0] for seed in (STAR, LEAF))
    profile = having_seen(*[row(reader, "123456")] * 2).after_answer(star, 1).after_answer(leaf, 6)
    for turned in (1, 2, 3):
        dice = profile.judged([row(reader, "E23", emblem=seed, turned=turned)[0] for seed in (STAR, LEAF)])
        assert min(dice[0].chances[0], dice[1].chances[5]) > 0.9997


def test_too_many_emblems_for_a_colours_sixes_mean_a_second_design_however_like_the_first(reader):
    asked, again = (row(reader, "E23", turned=n)[0] for n in (0, 1))
    one_design, two = (having_seen(*[row(reader, faces)] * 6).after_answer(asked, 1) for faces in ("E1663", "EE163"))
    assert two.judged([again])[0].chances[5] > 30 * one_design.judged([again])[0].chances[5]


def test_pips_that_were_taken_for_an_emblem_do_not_change_what_it_stands_for(reader):
    emblem, _, three = row(reader, "E23")
    asked = replace(read_as(three, emblem=0.995, three=0.005), open_emblem=True)
    for profile in (DiceProfile().after_answer(emblem, 1), having_seen(row(reader, "E663"))):
        assert profile.after_answer(asked, 3).judged([emblem])[0].face == 1


def test_where_pips_have_passed_for_an_emblem_likeness_to_an_answer_clears_no_doubt(reader):
    profile = DiceProfile().after_answer(row(reader, "EEE")[0], 6)
    pip, again = (row(reader, "123", turned=n)[0] for n in (0, 1))
    profile = profile.after_answer(read_as(pip, emblem=0.9, one=0.1), 1)
    assert max(profile.judged([read_as(again, emblem=0.99, two=0.01)])[0].chances) < RULED_ON


def test_one_answer_serves_for_poor_views_of_the_emblem(reader):
    asked, *others = row(reader, "EEE")
    poor = [
        read_as(replace(die, look=replace(die.look, place=die.look.place + 0.9)), emblem=0.99, five=0.01)
        for die in others
    ]
    dice = DiceProfile().after_answer(asked, 6).judged([*poor, *row(reader, "113")])
    assert [die.chances[5] > RULED_ON for die in dice[:2]] == [True, True]


def test_a_showing_settles_every_colour_and_is_not_offered_again(reader):
    assert (DiceProfile().wants_showing(), DiceProfile().wants_showing(1)) == (True, False)
    profile = DiceProfile().after_showing([row(reader, "EEE")[0], row(reader, "E113", RED, LEAF)[0]], 6)
    dice = profile.judged([*row(reader, "E23"), *row(reader, "E23", RED, LEAF)])
    assert [die.chances[5] > RULED_ON for die in dice if die.emblem] == [True, True]
    assert not profile.wants_showing()
    assert profile.after_reveal(row(reader, "E23", GREEN, A_LITTLE_LIKE_THE_STAR)).wants_showing()


def test_a_showing_catches_an_emblem_that_passes_for_pips(reader):
    shown, later, _ = (passing_for(die, "two") for die in row(reader, "EEE"))
    assert not DiceProfile().after_showing([shown], 1).judged([later])[0].sure


def test_each_sets_emblem_can_be_seen_and_changed(reader):
    profile = having_seen([*row(reader, "E23"), *row(reader, "123456", RED)])
    blue, red = profile.sets_met()
    assert (blue.face, blue.plain, blue.tally, red.face, red.plain) == (None, False, (0, 1, 1, 0, 0, 0, 1), None, True)
    assert int(blue.colour[5:], 16) > 2 * int(blue.colour[1:3], 16)
    for face in (6, 1):
        profile = profile.with_picture(blue.colour, face)
        assert (profile.sets_met()[0].face, profile.sets_met()[0].told) == (face, True)
        assert profile.judged(row(reader, "E23"))[0].chances[face - 1] > RULED_ON
    assert profile.with_picture(blue.colour, None).judged(row(reader, "E23"))[0].open_emblem


def test_the_command_takes_auto_and_keeps_its_default(tmp_path):
    cv2.imwrite(path := str(tmp_path / "dice.png"), picture("E113"))

    def faces(*options):
        printed = CliRunner().invoke(app, ["read", "--json", "--die-px", "36", *options, path]).stdout
        return sorted(die["face"] for die in json.loads(printed)["dice"])

    assert (faces(), faces("--emblem", "auto")) == ([1, 1, 1, 3], [1, 1, 3, 6])


def half_a_five(die):
    return read_as(die, five=0.6, emblem=0.4)


@pytest.mark.parametrize(
    ("other", "plain", "settled"),
    [
        pytest.param({"hue": RED}, "5", True, id="on another colour too"),
        pytest.param({"hue": RED}, "4", False, id="with no plain five to compare"),
        pytest.param({}, "5", False, id="on one colour only"),
        pytest.param({"hue": RED, "emblem": LEAF}, "5", False, id="beside another design"),
    ],
)
def test_a_design_that_two_colours_share_is_not_the_pips_that_it_looks_nothing_like(reader, other, plain, settled):
    (emblem, pipped), (twin, _) = row(reader, "E" + plain), row(reader, "E3", turned=1, **other)
    judged, *_ = DiceProfile().judged([half_a_five(emblem), half_a_five(twin), pipped], 1)
    assert (judged.chances[0] > RULED_ON) == settled


def test_doubtful_fives_on_two_colours_do_not_become_an_emblem(reader):
    (blue, plain), (red, _) = row(reader, "55"), row(reader, "55", RED)
    assert DiceProfile().judged([half_a_five(blue), half_a_five(red), plain], 1)[0].face == 5


def test_true_pips_are_not_doubted_for_an_emblem_that_passed_for_them_and_looks_nothing_like_them(reader):
    emblem, five = row(reader, "E5")
    assert DiceProfile().after_answer(half_a_five(emblem), 1).judged([five])[0].chances[4] > RULED_ON
