import itertools
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.referee.count import RISK, Claim, Count, weigh
from tabletop.referee.questions import Question
from tabletop.reveal.report import Reading, numbered
from tabletop.vision.die import Die


def die(*faces, real=1.0):
    return Die(0, 0, 30, tuple((face in faces) / len(faces) for face in range(1, 7)), real)


def on_fives(quantity, in_play, calza=False):
    return Claim(quantity, frozenset({1, 5}), calza, (("Ana", in_play - 1), ("Ben", 1)))


def test_doubt_between_faces_that_do_not_matter_is_no_reason_to_ask():
    assert weigh(numbered([die(5), die(1), die(2, 3)]), on_fives(2, 3)).matching == 2


def test_doubt_between_the_face_and_a_wild_one_is_no_reason_to_ask():
    assert weigh(numbered([die(5), die(1, 5), die(2)]), on_fives(2, 3)).matching == 2


def test_the_die_that_could_turn_the_verdict_is_the_one_asked_about():
    readings = numbered([die(5), die(2, 3), die(4, 5)])
    assert weigh(readings, on_fives(2, 3)).die == 3


def test_a_doubtful_die_is_not_asked_about_when_the_bid_is_far_off():
    assert isinstance(weigh(numbered([die(5), die(5), die(4, 5)]), on_fives(1, 3)), Count)


@pytest.mark.parametrize(
    ("unsure", "ruled"),
    [
        pytest.param(die(2, 3), False, id="a five that a mug's handle half hides"),
        pytest.param(die(3, real=0.92), False, id="a cocked die that is hardly taken for one"),
        pytest.param(die(3, real=0.995), True, id="a die that is read"),
    ],
)
def test_a_die_that_the_camera_is_unsure_of_may_be_any_face(unsure, ruled):
    readings = [Reading(0, die(5)), Reading(1, die(2)), Reading(2, replace(unsure, look=object()))]
    weighed = weigh(readings, on_fives(2, 3))
    assert weighed.matching == 1 if ruled else weighed.die == 2


def test_a_die_that_the_camera_has_read_in_two_ways_is_one_of_those_two():
    assert weigh([Reading(0, die(5)), Reading(1, die(2)), Reading(2, die(3, 6))], on_fives(2, 3)).matching == 1


def test_small_doubts_add_up_over_the_table():
    nearly = Die(0, 0, 30, (0, 1 - RISK / 4, 0, 0, RISK / 4, 0))
    assert isinstance(weigh(numbered([nearly] * 3), on_fives(1, 3)), Count)
    assert isinstance(weigh(numbered([nearly] * 6), on_fives(1, 6)), Question)


def test_a_faint_phantom_is_left_out_when_the_others_make_up_the_number():
    count = weigh(numbered([die(5), die(2), die(3), die(1, real=0.2)]), on_fives(2, 3))
    assert (count.matching, len(count.dice)) == (1, 3)


def test_more_sure_dice_than_are_in_play_is_always_a_question():
    assert weigh(numbered([die(5)] * 4), on_fives(1, 3)).note.key == "too-many"


def test_calza_is_never_right_with_a_die_unseen():
    assert weigh(numbered([die(5), die(5)]), on_fives(2, 3, calza=True)).note.key == "missing"
    assert weigh(numbered([die(5), die(5)]), on_fives(1, 3, calza=True)).unseen == 1


@given(st.lists(st.integers(1, 6), min_size=2, max_size=8), st.integers(0, 2), st.integers(1, 8), st.booleans())
def test_it_rules_exactly_when_the_unseen_dice_cannot_matter(faces, unseen, quantity, calza):
    claim = on_fives(quantity, len(faces) + unseen, calza)
    counts = {sum(f in (1, 5) for f in (*faces, *rest)) for rest in itertools.product((2, 5), repeat=unseen)}
    verdicts = {count == quantity if calza else count >= quantity for count in counts}
    outcome = weigh(numbered(map(die, faces)), claim)
    assert isinstance(outcome, Count) == (len(verdicts) == 1)
    assert not isinstance(outcome, Count) or outcome.matching == min(counts)


@pytest.mark.parametrize("real", [0, 0.01, 0.5, 1])
def test_any_confidence_gives_an_answer(real):
    outcome = weigh(numbered([die(5, real=real)] * 40), on_fives(2, 3))
    assert isinstance(outcome, Question) or math.isfinite(outcome.matching)


def test_a_possible_phantom_counts_only_by_the_chance_that_the_die_it_stands_for_would_matter():
    def outcome(real):
        return weigh(numbered([die(5), die(2), die(3, real=real)]), on_fives(2, 3))

    # Three in a hundred tables hide a die, and one hidden die in three is a five or a one.
    assert isinstance(outcome(0.93), Count)
    assert isinstance(outcome(0.88), Question)


@pytest.mark.parametrize("calza", [False, True])
def test_one_doubt_shared_by_many_dice_is_not_multiplied_away(calza):
    emblem_or_two = Die(0, 0, 30, (0.1, 0.9, 0, 0, 0, 0))
    readings = numbered([die(5), *[emblem_or_two] * 6, die(3)])
    assert weigh(readings, on_fives(7, 8, calza)).die == 2
    assert isinstance(weigh(readings, on_fives(8, 8, calza)), Count)


def owned(*hands):
    """Ana's dice, then Ben's."""
    dice = [(name, die) for name, hand in zip(("Ana", "Ben"), hands, strict=True) for die in hand]
    return [Reading(number, die, name) for number, (name, die) in enumerate(dice, 1)]


def test_a_die_that_its_hand_has_no_room_for_does_not_complete_the_table():
    assert isinstance(weigh(owned([die(2), die(3), die(4, real=0.98)], []), on_fives(1, 3)), Question)
    assert isinstance(weigh(owned([die(5), die(5), die(4, real=0.98)], []), on_fives(2, 3)), Question)


def test_a_likely_die_beyond_the_number_in_play_is_not_waved_away():
    assert isinstance(weigh(numbered([die(5), die(2), die(3), die(5, real=0.9)]), on_fives(2, 3)), Question)


def test_a_faint_phantom_in_a_whole_hand_is_not_taken_for_a_die_of_another():
    count = weigh(owned([die(2), die(3), die(5, real=0.4)], []), on_fives(2, 3))
    assert (count.matching, count.unseen) == (0, 1)


def with_chances(readings, *in_play):
    """The last dice get these chances of being in play."""
    chances = [1] * (len(readings) - len(in_play)) + list(in_play)
    return [replace(reading, in_play=chance) for reading, chance in zip(readings, chances, strict=True)]


@pytest.mark.parametrize("in_play", [0.3, 0.5, 0.9, 0.99])
def test_a_die_that_may_be_a_stray_is_asked_about_though_it_makes_up_the_number(in_play):
    question = weigh(with_chances(numbered([die(5), die(2), die(5)]), in_play), on_fives(2, 3))
    assert (question.note.key, question.dice, question.die) == ("in-play", (3,), None)


def test_where_two_small_doubts_add_up_to_a_question_it_is_about_the_larger():
    blurred = replace(die(5), chances=(0, 0.0009, 0, 0, 0.9991, 0))
    assert weigh(with_chances(numbered([blurred, die(2), die(5)]), 0.9997), on_fives(2, 3)).die == 1


def test_a_stray_that_cannot_turn_the_verdict_is_left_in_doubt():
    count = weigh(with_chances(numbered([die(5), die(5), die(5)]), 0.5), on_fives(2, 3))
    assert (count.matching, count.unseen, count.doubtful) == (2, 1, (3,))


def test_an_unlikely_stray_beside_whole_hands_is_left_out():
    count = weigh(with_chances(numbered([die(5), die(2), die(3), die(5)]), 0.05), on_fives(2, 3))
    assert (count.matching, count.unseen, len(count.dice)) == (1, 0, 3)


def test_lost_dice_that_share_one_doubt_do_not_vouch_for_each_other():
    question = weigh(with_chances(numbered([die(5)] * 3), 0.95, 0.95, 0.95), on_fives(1, 3))
    assert (question.note.key, question.dice) == ("in-play", (1, 2, 3))


def test_a_cocked_die_is_unknown_whatever_side_it_shows():
    *flat, last = numbered([die(5), die(2), die(5)])
    readings = [*flat, replace(last, cocked=True)]
    assert (weigh(readings, on_fives(2, 3)).note.key, weigh(readings, on_fives(2, 3)).die) == ("cocked", 3)
    assert (weigh(readings, on_fives(1, 3)).matching, weigh(readings, on_fives(3, 3)).unseen) == (1, 1)


def test_dice_that_each_may_match_are_not_added_to_the_count():
    maybe = Die(0, 0, 30, (0.45, 0, 0, 0, 0, 0.55))
    count = weigh(numbered([*[die(5)] * 5, *[maybe] * 4, die(2)]), on_fives(5, 10))
    assert (count.matching, count.unseen, count.doubtful) == (5, 4, (6, 7, 8, 9))


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=2, max_size=7), st.integers(1, 7))
def test_the_true_count_lies_within_what_is_announced(dice, quantity):
    count = weigh(numbered([die(*set(faces)) for faces in dice]), on_fives(quantity, len(dice)))
    truths = [sum(face in (1, 5) for face in faces) for faces in itertools.product(*dice)]
    if min(truths) >= quantity or max(truths) < quantity:
        assert (count.matching, count.matching + count.unseen) == (min(truths), max(truths))
    else:
        assert isinstance(count, Question)


def test_a_doubt_from_low_down_comes_with_advice():
    question = weigh(numbered([die(5), die(2), replace(die(4, 5), slant=60)]), on_fives(2, 3))
    assert (question.note.key, question.die) == ("hold-the-phone-higher", 3)


def test_a_die_that_may_be_a_stray_is_left_out_of_the_count_when_the_verdict_does_not_need_it():
    count = weigh(with_chances(numbered([die(5), die(5), die(5)]), 0.94), on_fives(2, 3))
    assert (count.matching, count.unseen) == (2, 1)
