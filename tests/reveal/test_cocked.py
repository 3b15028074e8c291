"""A die on an edge, which the reader may take for a flat one, for two dice or for none."""

from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.reveals import random_game
from benchmarks.simulated_rounds import rounds_of
from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.identity import Followed, followed
from tabletop.reveal.leans import Leans, share_cocked_faces
from tabletop.reveal.lifts import Lift
from tabletop.reveal.origins import as_new
from tabletop.reveal.rival_dice import Hidden, rivalled
from tabletop.reveal.unread_marks import UnreadMarks
from tabletop.reveal.viewpoint import Viewpoint
from tabletop.vision.cups import Sight
from tabletop.vision.reader import Reader
from tests.reveal.staging import EDGE, die_at


def judged(flatness, clear, **evidence):
    """One of four dice that all lean alike."""
    tracks = [die_at(2 * n, 0, **evidence).first for n in range(4)]
    for track, its_clear in zip(tracks, (clear, 1, 1, 1), strict=True):
        track.looks.append(replace(track.die, look=SimpleNamespace(clear=its_clear)))
    Leans().judge(tracks, EDGE, lambda die, normal: flatness)
    return tracks[0]


@pytest.mark.parametrize(
    ("flatness", "clear", "cocked"),
    [
        pytest.param(-1.5, 0.9, True, id="a poor shape and an unclear face"),
        pytest.param(-1.5, 0.995, False, id="a poor shape alone"),
        pytest.param(2, 0.01, False, id="a finger over a flat die"),
    ],
)
def test_the_face_and_the_shape_tell_together(flatness, clear, cocked):
    assert judged(flatness, clear).cocked == cocked


@pytest.mark.parametrize(("flatness", "cocked"), [(-1, True), (2, False)])
def test_a_cocked_die_stays_so_until_it_plainly_lies_flat(flatness, cocked):
    assert judged(flatness, 1, cocked=True).cocked == cocked


@pytest.mark.parametrize(("flatness", "edges", "cocked"), [(0, 0.7, True), (0, 1.1, False), (3, 0.7, False)])
def test_a_face_that_is_hardly_flat_is_cocked_with_the_one_that_it_has_no_room_beside(flatness, edges, cocked):
    track = judged(flatness, 0.98)
    assert not track.cocked
    share_cocked_faces([track, die_at(edges, 0, cocked=True).first])
    assert track.cocked == cocked


@pytest.mark.parametrize(
    ("edges", "came", "evidence", "arms", "fell"),
    [
        pytest.param(1.2, 10.5, {"fingers_near": True}, 0, True, id="beside it as it went"),
        pytest.param(1.2, 13, {}, 0, True, id="later, with nobody near"),
        pytest.param(1.2, 13, {"fingers_near": True}, 0, False, id="later, from somebody's fingers"),
        pytest.param(1.2, 10.5, {}, 1, False, id="while a hand hides the mark"),
        pytest.param(5, 10.5, {}, 0, False, id="further off than a die falls"),
    ],
)
def test_a_die_that_appears_as_a_faint_mark_goes_has_fallen_flat(edges, came, evidence, arms, fell):
    def see(tracks, now, covered):
        cells = np.full((30, 40), covered, np.float32)
        cover.see(Sight((), cells, 0 * cells, EDGE), Viewpoint(), EDGE, now)
        marks.see(tracks, cover, now)

    cover, marks, mark, die = Cover(), UnreadMarks(), die_at(9, 10).first, die_at(9 + edges, came, **evidence).first
    mark.die = replace(mark.die, real=0.2)
    see([mark], 10, 0)
    mark.in_view = False
    see([die], came, arms)
    assert (die.fallen_from is mark) == fell


@pytest.mark.parametrize(
    ("flatness", "edges", "cocked"),
    [
        pytest.param(-0.4, 0.6, True, id="a poor shape, and a mark that has no room"),
        pytest.param(3, 0.6, False, id="the side of a flat die"),
        pytest.param(-0.4, 1.2, False, id="a poor shape, and something else beside it"),
    ],
)
def test_a_faint_mark_may_be_the_second_face_of_a_cocked_die(flatness, edges, cocked):
    die, mark = die_at(0, 10).first, die_at(edges, 10).first
    mark.die = replace(mark.die, real=0.2)
    die.flatnesses.append(flatness)
    share_cocked_faces([die, mark])
    assert (die.cocked, mark.cocked) == (cocked, False)


def test_a_cocked_face_and_the_flat_one_that_outlasts_it_are_one_die_whatever_their_colours():
    cocked, flat = die_at(0, 10, face=2, cocked=True, in_view=False).first, die_at(0.2, 10.3).first
    cocked.seen, flat.seen, flat.die = 11, 12, replace(flat.die, colour=(90, 0, 0))
    [die], _ = followed([cocked, flat], [])
    assert die.as_it_counts[1].face == 5


def test_a_die_that_was_only_glimpsed_on_its_way_counts_as_it_stops():
    glimpses = [die_at(edges, 10 + edges / 10, face=2).first for edges in (0, 2)]
    for glimpse in glimpses:
        glimpse.at_rest = False
    assert Followed((*glimpses, die_at(2.2, 10.4, face=4).first)).as_it_counts[1].face == 4


@pytest.mark.parametrize(("colour", "doubted"), [((0, 0, 0), True), ((90, 0, 0), False)])
def test_a_lost_die_at_the_rim_does_not_stand_in_for_one_that_is_cocked_and_unread(colour, doubted):
    *_, lost = dice = [die_at(edges, 20, cup_glimpsed=True) for edges in (1, 2, 4.2)]
    mark = die_at(0, 20).first
    mark.die = replace(mark.die, real=0.05, colour=colour)
    lift = Lift(dice, 20, dict.fromkeys(dice, t.CAME_WITH_THE_HAND), t.PLAINLY_A_HAND)
    assert rivalled(lift, dice, None, [], Hidden(0, (), [mark]), [lift]) == ({lost} if doubted else set())


def test_the_networks_count_a_cocked_die_as_it_ends_though_each_of_its_faces_was_read_as_a_die():
    with random_game(Reader(1), 340068) as table:
        *_, last = islice(rounds_of(table, stays_down=0.05), 3)
    assert "cocked" in last.tags
    assert (last.outcome, last.mistallied) == ("unaided", False)


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(2200004, 10, id="a lost die at the rim, in the one frame in which an unread die has just fallen"),
        pytest.param(2200009, 9, id="another's die that is gathered, while one of this hand is stacked"),
    ],
)
def test_no_other_die_is_counted_in_place_of_one_that_the_networks_cannot_read(seed, number):
    with random_game(Reader(1), seed) as table:
        results = list(islice(rounds_of(table, stays_down=0.05), number))
    assert len(results) == number
    assert results[-1].outcome in ("unaided", "rightly asked", "asked")
    assert not results[-1].mistallied


def test_a_die_that_has_fallen_from_an_unread_mark_came_from_under_the_cup_that_the_mark_did():
    mark = die_at(0, 10, covered_for=8, under_part_of_a_cup=True).first
    put_down, fallen = (die_at(0.6, 11, bare_before=11, fallen_from=each).first for each in (None, mark))
    assert as_new(put_down, [put_down]) == t.PUT_DOWN
    assert as_new(fallen, [fallen]) == as_new(mark, [])


@pytest.mark.parametrize(("followed_to", "doubted"), [(6, True), (4, False)])
def test_a_pushed_die_does_not_count_twice_when_the_one_from_under_a_stack_is_taken_for_it(followed_to, doubted):
    four = die_at(0, 20, face=4, cup_glimpsed=True, in_view=False).first
    first, late = Followed((four, die_at(1.4, 25, face=followed_to).first)), die_at(2, 25, face=4)
    lift = Lift([first], 20, {first: t.CAME_WITH_THE_HAND, late: t.AT_THE_RIM}, t.PLAINLY_A_HAND)
    assert rivalled(lift, [first, late], None, [], Hidden(0, (), []), [lift]) == ({late} if doubted else set())
