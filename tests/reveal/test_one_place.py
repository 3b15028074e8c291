"""Several sightings at one place, which may be one die that is partly hidden or the two dice of a stack."""

from dataclasses import replace
from itertools import combinations

import pytest

from tabletop.reveal import thresholds as t
from tabletop.reveal.arrivals import Arrivals
from tabletop.reveal.identity import Followed, followed
from tabletop.reveal.ring_places import shown_apart
from tests.reveal.staging import EDGE, die_at, reveal_a_stack


def sighting(edges, came, seen, face, confidence=1.0, at_rest=True, **evidence):
    track = die_at(edges, came, face, **evidence).first
    chances = tuple(confidence if other == face else (1 - confidence) / 5 for other in range(1, 7))
    return replace(track, die=replace(track.die, chances=chances), seen=seen, seen_for=seen - came, at_rest=at_rest)


def test_the_dice_of_a_stack_are_shown_where_they_lie_once_the_top_one_is_lifted_off(sit):
    table = sit(hands=[[3, 3, 5, 2], [1, 6]])
    reveal_a_stack(table, face=3, unstacked_after_s=3)
    placing = table.scene.placing(table.now)
    lying = {complex(*placing @ (*place, 1)): die.look.face for die, place in table.scene.uppermost(table.now)}
    dice = [reading.die for reading in table.ruling.dice]
    ringed = [min(lying, key=lambda place: abs(place - complex(die.x, die.y))) for die in dice]
    assert len(set(ringed)) == 6
    assert [lying[place] for place in ringed] == [die.face for die in dice]


@pytest.mark.parametrize("put_down", [(), (sighting(5, 16, 18, face=2),)], ids=["unseen", "on another face"])
def test_a_top_die_that_is_not_seen_again_as_it_lay_is_shown_beside_the_one_beneath(put_down):
    top = Followed((sighting(0, 10, 14, face=4, in_view=False), *put_down))
    beneath, neighbour = Followed((sighting(0.1, 15, 18, face=1),)), Followed((sighting(1.2, 10, 18, face=6),))
    shown = shown_apart([top, beneath, neighbour])
    assert (shown[beneath], shown[neighbour], shown[top].die.face) == (beneath.first, neighbour.first, 4)
    assert all(abs(a.place - b.place) > EDGE for a, b in combinations(shown.values(), 2))
    assert shown[top].edges_from(top.first.place) < t.IN_A_CUP


def test_a_four_that_is_twice_half_hidden_is_one_die_and_is_not_counted_as_a_two():
    from_a_cup = {"covered_for": 9, "under_part_of_a_cup": True, "in_view": False}
    glimpse = sighting(0.1, 10, 10, face=2, confidence=0.998, at_rest=False, **from_a_cup)
    four = sighting(0, 10.1, 12.3, face=4, **from_a_cup)
    under_fingers = sighting(0.1, 12.3, 12.6, face=2, confidence=0.993)
    others = [sighting(edges, 10.1, 12.6, face=6, covered_for=9) for edges in (-1.2, 1.4)]
    dice, _ = followed([glimpse, four, under_fingers, *others], [])
    assert [die.tracks for die in dice] == [(glimpse, four, under_fingers), *((other,) for other in others)]
    assert dice[0].as_it_counts[1].face == 4


@pytest.mark.parametrize(
    ("edges", "at_rest", "forgotten"), [(0.5, False, True), (1.5, False, False), (0.5, True, False)]
)
def test_a_face_glimpsed_where_only_a_mark_lies_afterwards_was_misread(edges, at_rest, forgotten):
    arrivals, glimpse = Arrivals(0, []), sighting(0, 10, 10, face=6, at_rest=at_rest, in_view=False)
    arrivals.came[glimpse] = glimpse.came
    arrivals.forget_misread([sighting(edges, 11, 11.3, face=5, confidence=0.2)])
    assert (glimpse not in arrivals.came) == forgotten
