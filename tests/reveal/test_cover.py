"""What the camera makes of the table that arms and cups leave open."""

import cv2
import numpy as np
import pytest

from tabletop.reveal.cover import Cover
from tabletop.reveal.long_covered import LongCovered
from tabletop.reveal.uncovering import note_cover
from tabletop.reveal.viewpoint import CameraMotion, Viewpoint
from tabletop.vision.cups import Cup, Sight
from tests.reveal.staging import die_at

EDGE = CELL = 10
CUP, BESIDE_IT = 100 + 100j, 160 + 100j


def patches(places):
    cells = np.zeros((30, 40), np.float32)
    for place in places:
        cv2.circle(cells, (int(place.real / CELL), int(place.imag / CELL)), 2, 1, -1)
    return cells


def watch(covered, start, end, *hands, cups=()):
    """A hand, as large as a cup, lies at each of these places."""
    for now in np.arange(start, end, 0.5):
        covered.see(Sight((), patches(hands), patches(cups), CELL), Viewpoint(), EDGE, now)


def test_a_place_that_a_cup_stood_on_was_long_covered_and_one_that_a_hand_passed_over_was_not():
    covered = LongCovered()
    watch(covered, 0, 2)
    watch(covered, 2, 9, CUP)
    watch(covered, 9, 10, CUP, BESIDE_IT)
    watch(covered, 10, 10.5)
    assert covered.before(CUP, 10) == pytest.approx(8.5)
    assert covered.before(BESIDE_IT, 10) == 0


@pytest.mark.parametrize(("stays", "cleared"), [((), True), ((BESIDE_IT,), False)])
def test_a_seat_is_cleared_only_when_nothing_that_could_be_a_cup_has_stayed(stays, cleared):
    covered = LongCovered()
    watch(covered, 0, 2)
    watch(covered, 2, 10, CUP, BESIDE_IT)
    watch(covered, 10, 11, *stays)
    assert covered.cleared(CUP, 7.5) == cleared


@pytest.mark.parametrize(
    ("showed_s", "moved_to", "left"),
    [
        pytest.param(3, BESIDE_IT, True, id="set aside"),
        pytest.param(0.5, BESIDE_IT, False, id="only carried past"),
        pytest.param(3, CUP + 3 * EDGE, False, id="still beside the place"),
    ],
)
def test_part_of_a_cup_counts_if_it_showed_for_a_while_and_has_all_gone(showed_s, moved_to, left):
    covered = LongCovered()
    watch(covered, 0, 2)
    watch(covered, 2, 2 + showed_s, cups=[CUP + 1.5 * EDGE])
    watch(covered, 2 + showed_s, 10, CUP, CUP + 1.5 * EDGE)
    watch(covered, 10, 11, cups=[moved_to])
    assert covered.cup_left(CUP, 9) == left


def standing_cup(place):
    return Cup(place.real, place.imag, 2 * EDGE, 1, 1)


def follow(cover, start, end, *hands, cups=()):
    for now in np.arange(start, end, 0.5):
        sight = Sight(tuple(map(standing_cup, cups)), patches(hands), patches(cups), CELL)
        cover.see(sight, Viewpoint(), EDGE, now)


def test_a_cup_that_a_hand_hides_has_gone_once_another_stands_where_the_two_would_touch():
    cover = Cover()
    follow(cover, 0, 3, cups=[CUP])
    follow(cover, 3, 9, CUP)
    assert [cup.place for cup in cover.standing()] == [CUP]
    follow(cover, 9, 12, CUP, cups=[CUP + 4 * EDGE])
    assert [cup.place for cup in cover.standing()] == [CUP + 4 * EDGE]


@pytest.mark.parametrize(("hand", "gone"), [((), True), ((CUP,), False)])
def test_a_sleeve_of_the_tables_colour_does_not_show_that_a_die_has_gone(hand, gone):
    cover, track = Cover(), die_at(10, 0, in_view=False, place_is_bare=True).first
    track.place = CUP
    follow(cover, 0, 2, *hand)
    note_cover([track], cover, 1.5)
    assert (track.gone is not None) == gone


@pytest.mark.parametrize(("hidden_s", "came_off"), [(1, True), (9, False)])
def test_a_cup_that_leaves_long_after_a_die_showed_at_its_rim_did_not_come_off_it(hidden_s, came_off):
    cover, track = Cover(), die_at(10, 5, appeared=5).first
    track.place = CUP + 2.8 * EDGE
    follow(cover, 0, 5, cups=[CUP])
    for now in np.arange(5, 7 + hidden_s, 0.5):
        follow(cover, now, now + 0.5, *([CUP + EDGE] if now < 5 + hidden_s else []))
        note_cover([track], cover, now)
    assert (track.cup > 0.5) == came_off


@pytest.mark.parametrize(("stands_at", "dragged"), [(CUP, False), (CUP + 9j * EDGE, True)])
def test_a_cup_that_is_missed_for_a_moment_and_stands_on_was_not_dragged_to_a_die(stands_at, dragged):
    cover, track = Cover(), die_at(10, 5).first
    track.place = BESIDE_IT
    follow(cover, 0, 5, cups=[CUP])
    for now in np.arange(5, 8, 0.5):
        follow(cover, now, now + 0.5, cups=[stands_at] * bool(now > 5))
        note_cover([track], cover, now)
    assert (track.dragged_cup > 0) == dragged


@pytest.mark.parametrize(("cups", "hands", "peeked_at"), [([CUP], [], True), ([], [CUP], False)])
def test_a_die_that_showed_on_bare_table_was_peeked_at_if_a_cup_then_hid_it(cups, hands, peeked_at):
    cover, track = Cover(), die_at(10, 1, bare_before=0.5).first
    track.place, track.shown = CUP, 10
    follow(cover, 0, 2)
    follow(cover, 2, 10, *hands, cups=cups)
    follow(cover, 10, 10.5)
    note_cover([track], cover, 10)
    assert (track.peeked_at, track.put_down) == (peeked_at, not peeked_at)


def speckled(seed, shape):
    return cv2.GaussianBlur(np.random.default_rng(seed).integers(0, 255, shape).astype(np.uint8), (0, 0), 1.5)


def test_the_camera_has_moved_when_the_table_has():
    table, nothing, camera = speckled(0, (140, 200)), np.zeros((14, 20), np.float32), CameraMotion(cell=4)
    camera.advance(table, nothing)
    assert camera.advance(np.roll(table, 3, axis=1), nothing)
    assert camera.viewpoint.in_picture(400 + 280j) == pytest.approx(412 + 280j, abs=1)


def test_a_patterned_sleeve_that_moves_over_a_plain_table_is_not_the_camera_moving():
    sleeve, camera = speckled(1, (100, 90)), CameraMotion(cell=4)
    for left in (20, 23, 26):
        picture, covered = np.full((140, 200), 128, np.uint8), np.zeros((140, 200), np.float32)
        picture[20:120, left : left + 90], covered[20:120, left : left + 90] = sleeve, 1
        assert not camera.advance(picture, covered)
