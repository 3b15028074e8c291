"""Calls, corrections, counts and the camera's questions."""

from dataclasses import replace

import pytest

from tabletop.panel.devices.tunes import TUNES
from tabletop.referee import moves
from tabletop.rules import Call
from tests.panel.bench import NAMES, die

THREE_FIVES = "55123 23466 23466"
DOUBT = [*(die(at, int(face)) for at, face in enumerate("55123234662346")), die(14, 5, "Cy", or_else=4)]


def test_dudo_is_taken_for_the_seat_on_turn_after_three_seconds(bench):
    bench.press("5 dudo")
    assert bench.leds() == ({"seat1", "seat3"}, {"seat2"})
    assert bench.prompt == "Who calls dudo?"
    bench.wait(2.6)
    assert bench.game.call is None
    bench.wait(0.2)
    assert bench.game.call == Call("dudo", "Ben")
    assert bench.text.startswith("Ben: dudo on Ana's 4×5")
    assert bench.leds() == ({"seat1", "seat2"}, set())


def test_a_seat_pressed_just_after_the_time_out_is_not_taken_for_a_face(bench):
    bench.press("5 dudo")
    bench.wait(3)
    bench.see(DOUBT, waited=True)
    bench.press("2", after=0.2)
    assert (bench.tune, bench.dice) == ("refused", [5, 5, 5])


def test_calza_waits_for_a_seat_and_says_so_if_none_comes(bench):
    bench.press("5 calza 1")
    assert bench.prompt == "Ana made the bid and cannot calza it."
    bench.press("5")
    assert bench.prompt == "Nobody sits at seat 5."
    bench.wait(31)
    assert (bench.game.call, bench.prompt) == (None, "No answer, so nothing was logged.")
    bench.press("calza 3")
    assert bench.game.call == Call("calza", "Cy")


@pytest.mark.parametrize(
    ("dice", "rules", "why"),
    [
        (None, {"calza": "off"}, "These rules have no calza."),
        ((2, 2, 0), {"calza_heads_up": False}, "No calza with two players left."),
        ((2, 2, 0), {"calza": "not-next"}, "No calza with two players left."),
    ],
)
def test_a_calza_that_nobody_may_call_is_refused_at_once(bare, dice, rules, why):
    bare.start(dice=dice, **rules)
    bare.press("5 calza")
    assert (bare.stage, bare.prompt) == ("bidding", why)


@pytest.mark.parametrize(
    ("keys", "standing", "call"),
    [
        ("5 dudo 3 6 + ok", "Ben 5x6", Call("dudo", "Cy")),
        ("5 dudo dudo 4 - ok 2", "Ana 3x4", Call("dudo", "Ben")),
        ("5 dudo 2 dudo + ok", "Ana 5x5", Call("dudo", "Ben")),
        ("5 dudo 2 dudo dudo 1", "Cy 4x5", Call("dudo", "Ana")),
        ("5 dudo 2 calza ok", "Ana 4x5", Call("calza", "Ben")),
        ("5 dudo calza 3", "Ana 4x5", Call("calza", "Cy")),
        ("5 calza calza 6 ok 1 ok", "Cy 4x6", Call("calza", "Ana")),
        ("dudo 3 6 + ok", "Ben 5x6", Call("dudo", "Cy")),
        ("5 dudo ok", "Ana 4x5", Call("dudo", "Ben")),
        ("5 dudo undo", "Ana 4x5", None),
        ("5 dudo 3 6 undo", "Ana 4x5", None),
        ("5 dudo 2 undo", "Ana 4x5", None),
    ],
)
def test_a_call_and_its_corrections(bench, keys, standing, call):
    bench.press(keys)
    assert (bench.standing, bench.game.call) == (standing, call)
    assert not bench.session.held


@pytest.mark.parametrize(
    ("keys", "count", "dice"),
    [("+ ok", 4, [5, 4, 5]), ("- ok", 3, [4, 5, 5]), ("+ + + ok", 6, [5, 4, 5]), ("+ 1 - - ok", 0, [4, 5, 5])],
)
def test_the_count_given_outright(bench, keys, count, dice):
    bench.press(f"5 dudo 2 {keys}")
    assert (bench.session.snapshot.view.ruling.verdict.count, bench.dice) == (count, dice)


def test_the_verdict_names_everyone_and_stays_until_the_next_bid(bench):
    bench.press("5 dudo 2")
    bench.show(THREE_FIVES)
    assert bench.tune == "lost"
    bench.wait(600)
    assert bench.text == "Ben: dudo on Ana's 4×5 Three fives. The bid fails. Ana loses a die. Ana opens"
    assert bench.leds() == ({"lose"}, {"seat1"})
    bench.press("3")
    assert bench.leds() == ({"seat2"}, set())


def test_digits_are_refused_for_a_second_after_the_camera_rules(bench):
    bench.press("5 dudo 2")
    bench.show(THREE_FIVES)
    bench.press("3", after=0.9)
    assert (bench.standing, bench.tune) == (None, "refused")
    bench.press("4", after=0.2)
    assert bench.standing == "Ana 4x4"


@pytest.mark.parametrize("opening", ["dudo", "+", "menu"])
def test_no_verdict_falls_while_something_is_open(bench, opening):
    bench.press(f"5 dudo 2 {opening}")
    bench.show(THREE_FIVES)
    assert bench.dice == [5, 5, 5]
    bench.press("undo")
    assert bench.dice == [4, 5, 5]
    bench.press("3", after=0.1)
    assert bench.standing is None


def test_a_forgotten_menu_lets_the_verdict_fall(bench):
    bench.press("5 dudo 2 menu")
    bench.show(THREE_FIVES)
    bench.wait(31)
    assert bench.dice == [4, 5, 5]


def test_a_count_half_entered_is_dropped_when_a_page_settles_the_call(bench):
    bench.press("5 dudo 2 +")
    bench.session.do(moves.GiveCount(0))
    bench.press("ok")
    assert (bench.dice, bench.session.held) == ([4, 5, 5], False)


@pytest.mark.parametrize(
    ("keys", "dice"), [("5", [5, 4, 5]), ("4", [4, 5, 5]), ("ok 1", [5, 4, 5]), ("ok undo", [5, 5, 5])]
)
def test_a_digit_answers_for_a_die(bench, keys, dice):
    bench.press("5 dudo 2")
    bench.see(DOUBT, waited=True)
    assert "Cy's die: press its face." in bench.text
    assert bench.leds() == ({"seat1", "seat2"}, {"seat3", "lose", "gain"})
    bench.press(keys)
    assert bench.dice == dice


def test_a_digit_says_what_a_picture_stands_for(bench):
    bench.press("5 dudo 2")
    picture = replace(DOUBT[-1], die=replace(DOUBT[-1].die, emblem=True, open_emblem=True))
    bench.see([*DOUBT[:-1], picture], waited=True)
    assert "What does this picture stand for?" in bench.text
    assert bench.panel.output.screen.closeup
    bench.press("5")
    assert bench.dice == [5, 4, 5]


def test_ok_twice_says_that_it_is_no_die(bench):
    bench.press("5 dudo 2")
    bench.see(DOUBT, waited=True)
    bench.press("ok ok")
    assert "14 of 15" in bench.text


def test_a_digit_supplies_a_missing_die(bench):
    bench.press("5 dudo 2")
    bench.show(THREE_FIVES[:-1], waited=True)
    assert "14 of 15" in bench.text
    bench.press("1")
    assert bench.dice == [5, 4, 5]


def test_a_digit_is_refused_while_the_camera_has_asked_nothing(bench):
    bench.press("5 dudo 2 6")
    assert (bench.tune, bench.standing, bench.dice) == ("refused", "Ana 4x5", [5, 5, 5])


def test_after_an_undone_verdict_the_camera_waits_for_ok(bench):
    bench.press("5 dudo 2 + ok undo")
    bench.show(THREE_FIVES)
    assert bench.dice == [5, 5, 5]
    bench.press("ok")
    bench.show(THREE_FIVES)
    assert bench.dice == [4, 5, 5]


def test_cup_by_cup_keeps_a_running_total(bare):
    bare.start(count_up="cup-by-cup")
    bare.press("5 dudo 2")
    dice = [die(at, int(face), ("Ben", "Cy", "Ana")[at // 5]) for at, face in enumerate("552341234623466")]
    bare.see(dice[:10])
    assert "Ben: 2 Cy: 3" in bare.text
    bare.see(dice)
    bare.wait(6)
    assert "Ben: 2 Cy: 3 Ana: 3 Ana loses a die." in bare.text


def test_the_total_runs_as_cups_come_up_even_before_their_owners_are_known(bench):
    bench.press("5 dudo 2")
    assert bench.text.startswith("Ben: dudo on Ana's 4×5 4×5 Lift the cups")
    bench.show("51234")
    assert bench.text.startswith("Ben: dudo on Ana's 4×5 2 5 of 15 dice seen")
    bench.see([die(at, int(face), "Cy") for at, face in enumerate("51234")], waited=True)
    assert "Two fives so far. 5 of 15: waiting for Ana and Ben." in bench.text


def test_a_short_hand_names_its_owner_and_takes_the_missing_face(bench):
    bench.press("5 dudo 2")
    bench.see([die(at, int(face), NAMES[at // 5]) for at, face in enumerate("55123234662346")], waited=True)
    assert "Cy: 4 of 5." in bench.text
    assert "seat3" in bench.leds()[1]
    bench.press("5")
    added = bench.session.snapshot.view.ruling.dice
    assert [reading.owner for reading in added].count("Cy") == 5
    assert bench.dice == [5, 4, 5]


@pytest.mark.parametrize(("key", "dice"), [("ok", [4, 5, 5]), ("1", [4, 5, 5]), ("2", [5, 5, 5])])
def test_a_question_is_answered_either_way(bench, key, dice):
    bench.press("5 dudo 2")
    bench.show(THREE_FIVES)
    bench.press("undo undo dudo 2")
    assert "OK or 1: yes. 2: no" in bench.text
    bench.press(key)
    assert bench.dice == dice
    assert not bench.session.snapshot.view.offers_no


def test_cups_up_with_no_call_asks_for_it(bench):
    bench.press("5")
    bench.see([], uncalled=True)
    assert "log the call" in bench.text
    assert bench.tune == "uncalled"


def test_each_mode_has_its_own_lights_and_tune(bench):
    seen = []
    for keys in ("5", "dudo", "2", "dudo", "undo +", "undo menu", "undo", "ok"):
        bench.press(keys)
        if keys == "undo":
            bench.see([replace(reading, owner=None) for reading in DOUBT], waited=True)
        seen.append((TUNES[bench.tune], tuple(bench.panel.lights().values())))
    tunes, lights = zip(*seen, strict=True)
    assert len(set(tunes)) == len(set(lights)) == 8


def test_a_verdicts_tune_is_not_played_again_on_coming_back_to_it(bench):
    bench.press("5 dudo 2 + ok")
    assert bench.tune == "lost"
    bench.press("menu undo")
    assert (bench.stage, bench.tune) == ("lost", "bidding")
