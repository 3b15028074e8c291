from dataclasses import replace

import numpy as np
import pytest

from tabletop.vision.die import Die, certainly
from tabletop.vision.examples import SAME_LOOK
from tabletop.vision.frames import over_frames
from tabletop.vision.profile import MOST_EXAMPLES, MOST_SETS, DiceProfile
from tests.vision.drawn import RED, having_seen, read_as, row

RULED_ON = 0.999
NAMES = ("one", "two", "three", "four", "five", "six")


@pytest.fixture(scope="module")
def profile(reader):
    return having_seen(row(reader, "123456"), row(reader, "123456", turned=1))


@pytest.fixture(scope="module")
def dice(reader):
    return row(reader, "123456", turned=2)


def judged(profile, die):
    return profile.judged([die])[0]


def misreadings(dice):
    """Every die taken for every other face, as surely as the networks can be without being sure."""
    for face, die in enumerate(dice, 1):
        for name in set(NAMES) - {NAMES[face - 1]}:
            yield face, read_as(die, **{name: 0.98, NAMES[face - 1]: 0.02})


def test_known_faces_of_its_make_settle_a_doubtful_die(profile, dice):
    doubtful = read_as(dice[3], four=0.97, six=0.03)
    assert not doubtful.sure
    assert max(judged(profile, doubtful).chances) > RULED_ON


def test_the_other_dice_in_the_picture_do_the_same(reader, dice):
    doubtful = read_as(dice[3], four=0.97, six=0.03)
    assert DiceProfile().judged([doubtful, *row(reader, "123456")])[0].sure


def test_dice_read_the_same_way_settle_nothing_until_the_rival_face_has_been_seen(reader):
    two, *others = row(reader, "222")
    assert not judged(having_seen(others), read_as(two, two=0.98, emblem=0.02)).sure


def test_a_die_that_may_be_cocked_stays_in_doubt(profile, dice):
    doubtful = read_as(dice[3], four=0.97, six=0.03)
    assert not judged(profile, replace(doubtful, look=replace(doubtful.look, clear=0.6))).sure


def test_a_die_asked_about_once_is_not_asked_about_again(reader):
    first, again = (read_as(row(reader, "123456", turned=n)[3], four=0.96, six=0.04) for n in (1, 2))
    profile = having_seen(row(reader, "236"))
    assert not judged(profile, again).sure
    assert max(judged(profile.after_answer(first, 4), again).chances) > RULED_ON


def test_a_make_that_the_networks_are_never_sure_of_is_learnt_from_the_answers_that_agree_with_them(reader):
    def unsure(turned):
        _, two, _, four, *_ = row(reader, "123456", turned=turned)
        return read_as(two, two=0.95, four=0.05), read_as(four, four=0.95, two=0.05)

    (two, four), again = unsure(1), unsure(2)
    half_told = DiceProfile().after_answer(two, 2)
    assert not judged(half_told, again[0]).sure
    assert [max(judged(half_told.after_answer(four, 4), die).chances) > RULED_ON for die in again] == [True, True]


def test_a_table_that_confirms_a_misreading_again_and_again_does_not_make_it_sure(reader, profile):
    first, second, third = (read_as(row(reader, "123456", turned=n)[3], six=0.98, four=0.02) for n in range(3))
    for known in (DiceProfile(), profile):
        read = judged(known.after_answer(first, 6).after_answer(second, 6), third)
        assert read.face == 4 or not read.sure


def test_a_slope_of_light_across_faint_pips_does_not_hide_which_face_it_is(dice):
    def washed_out(die):
        slope = np.linspace(-70, 70, 48)[:, None, None]
        return replace(die.look, crop=(128 + die.look.crop * 0.15 + slope).astype(np.uint8))

    patterns = np.array([washed_out(die).pattern for die in dice])
    assert np.sort(washed_out(dice[3]).likeness(patterns))[-2] > SAME_LOOK
    assert np.sort(washed_out(dice[3]).likeness_within_a_make(patterns))[-2] < SAME_LOOK


def test_a_correction_puts_the_same_misreading_in_doubt_and_a_second_mends_it(reader):
    fours = [row(reader, "123456", turned=n)[3] for n in range(3)]
    first, second, third = (read_as(four, six=0.995, four=0.005) for four in fours)
    corrected = having_seen(row(reader, "12356")).after_answer(first, 4)
    assert (third.sure, judged(corrected, third).sure) == (True, False)
    assert judged(corrected.after_answer(second, 4), third).face == 4


def test_on_dice_that_the_table_keeps_correcting_a_small_doubt_holds_up_a_verdict(reader, profile, dice):
    _, two, three, *_ = (read_as(die, five=0.9, two=0.05, three=0.05) for die in row(reader, "123456", turned=1))
    six = read_as(dice[5], six=1, four=2e-4)
    assert judged(profile.after_answer(two, 2), six).chances[5] > RULED_ON
    assert judged(profile.after_answer(two, 2).after_answer(three, 3), six).chances[5] < RULED_ON


def test_dice_of_another_colour_settle_a_nearly_sure_die_unless_it_is_misread(reader, dice):
    others = row(reader, "123456", RED)
    right, wrong = (read_as(dice[n], five=0.998, four=0.002) for n in (4, 3))
    assert DiceProfile().judged([right, *others])[0].chances[4] > RULED_ON
    assert DiceProfile().judged([wrong, *others])[0].chances[4] < RULED_ON


def test_what_the_table_said_is_no_die_is_not_taken_for_one_again(dice):
    thing = replace(dice[1], real=0.9, look=replace(dice[1].look, real=0.9))
    assert not judged(DiceProfile().after_answer(thing, None), thing).probable


def test_a_misreading_repeated_all_night_never_becomes_sure(dice):
    for _, misread in misreadings(dice):
        assert not judged(having_seen(*[[misread, misread]] * 5), misread).sure


def test_a_sound_profile_makes_no_misreading_sure(profile, dice):
    assert not any(judged(profile, die).sure for face, die in misreadings(dice) if judged(profile, die).face != face)


@pytest.mark.parametrize("shift", range(1, 6))
@pytest.mark.parametrize("knew_better", [False, True])
def test_a_profile_poisoned_with_wrong_answers_makes_no_misreading_sure(reader, profile, dice, shift, knew_better):
    poisoned = profile if knew_better else DiceProfile()
    for turned in (0, 1):
        for face, die in enumerate(row(reader, "123456", turned=turned)):
            poisoned = poisoned.after_answer(die, (face + shift) % 6 + 1)
    doubtful = [
        (face, read_as(die, **{NAMES[face - 1]: 0.6, NAMES[(face + shift - 1) % 6]: 0.4}))
        for face, die in enumerate(dice, 1)
    ]
    for face, die in [*enumerate(dice, 1), *doubtful, *misreadings(dice)]:
        read = judged(poisoned, die)
        assert read.face == face or not read.sure


def test_a_wrong_answer_is_replaced_by_the_next(reader, profile, dice):
    slipped = profile.after_answer(row(reader, "123456")[2], 5)
    assert not judged(slipped, dice[2]).sure
    assert judged(slipped.after_answer(dice[2], 3), dice[2]).sure


def test_a_stale_profile_of_other_dice_changes_nothing(reader, profile):
    for die in row(reader, "246", RED):
        doubtful = read_as(die, two=0.4, four=0.3, six=0.3)
        assert judged(profile, doubtful) == doubtful


def test_a_set_swapped_mid_game_is_learnt_beside_the_old(reader, profile, dice):
    both = profile.after_reveal(row(reader, "123456", RED))
    for four in (dice[3], row(reader, "246", RED)[1]):
        assert judged(both, read_as(four, four=0.97, six=0.03)).sure


def test_a_die_that_a_person_gave_is_left_alone(profile):
    given = Die(0, 0, 30, certainly(3))
    assert profile.judged([given]) == [given]
    assert profile.after_answer(given, 2) is profile
    assert profile.judged([]) == []


def test_it_never_outgrows_its_caps(reader):
    rng, profile, dice = np.random.default_rng(0), DiceProfile(), row(reader, "E23456")
    for _ in range(160):
        colour, noise = tuple(rng.uniform(-900, 900, 3)), rng.integers(256, size=(48, 48, 3), dtype=np.uint8)
        emblem = replace(dice[0], look=replace(dice[0].look, crop=noise))
        profile = profile.after_reveal([replace(die, colour=colour) for die in (emblem, *dice[1:])])
    assert (len(profile.sets), len(profile.examples)) == (MOST_SETS, MOST_EXAMPLES)


def test_frames_that_agree_count_for_little_more_than_one_and_survive_judging(dice):
    frames = [read_as(dice[3], four=chance, six=1 - chance) for chance in (0.9, 0.9, 0.9, 0.9, 0.4)]
    pooled = over_frames(frames[-1], frames)
    assert 0.9 < pooled.chances[3] < 0.96
    assert judged(DiceProfile(), pooled).chances == pytest.approx(pooled.chances, abs=1e-4)
