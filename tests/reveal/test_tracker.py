"""The tracker alone, on a plain table that gives the camera's motion nothing to go by."""

import cv2
import numpy as np
import pytest

from tabletop.reveal.tracker import Tracker
from tabletop.vision.cups import Sight
from tabletop.vision.die import Die

EDGE, SHAPE = 16, (320, 480, 3)
FOUR = (0, 0, 0, 1, 0, 0)


class Table:
    """It is its own reader, which finds each white square, and its own cup finder, which takes all of it for arms."""

    def __init__(self):
        self.tracker, self.now = Tracker(self, self, EDGE), 0
        self.arms, self.blind, self.chances = 1, False, FOUR

    def show(self, dice, frames=1, cup=None):
        picture = np.full(SHAPE, 70, np.uint8)
        for x, y in dice:
            picture[y - EDGE // 2 : y + EDGE // 2, x - EDGE // 2 : x + EDGE // 2] = 255
            picture[y - 2 : y + 2, x - 2 : x + 2] = 200
        if cup:
            cv2.circle(picture, cup, 3 * EDGE, (20, 20, 140), -1)
        self.draw(picture, frames)
        return picture

    def draw(self, picture, frames=1):
        for _ in range(frames):
            self.now += 0.5
            self.tracker.look(picture, self.now)

    def in_parts(self, picture, parts, die_px, emblem):
        _, _, stats, middles = cv2.connectedComponentsWithStats((picture[..., 0] > 150).view(np.uint8))
        whole = middles[stats[:, cv2.CC_STAT_AREA] == EDGE**2] + 0.5
        return [
            Die(x, y, EDGE, self.chances, 1)
            for part in parts
            for x, y in whole[part.wants(whole)].tolist()
            if not self.blind
        ]

    def flatness(self, picture, die, normal):
        return 2

    def look(self, picture, die_px):
        return Sight((), np.full((15, 23), self.arms, np.float32), np.zeros((15, 23), np.float32), 21)

    @property
    def in_view(self):
        return [track.id for track in self.tracker.tracks if track.in_view]


def test_a_peeked_die_at_the_margin_of_what_is_read_is_missed_when_the_cup_comes_back():
    table = Table()
    down = table.show([(200, 160)], 3, cup=(200, 160))
    peek = down.copy()
    peek[152:168, 192:208] = 255
    table.tracker._motion.read_again(218 + 160j, EDGE)
    table.draw(peek)
    assert len(table.in_view) == 1
    table.draw(down, 2)
    assert table.in_view == []


def test_a_knock_that_turns_the_camera_is_followed_by_the_dice():
    table, places = Table(), np.array([60 + 60j, 400 + 80j, 240 + 260j, 80 + 250j])
    table.show([(int(place.real), int(place.imag)) for place in places], 8)
    before = table.in_view
    table.show([(round(place.real), round(place.imag)) for place in places * np.exp(0.04j) + 30 - 20j], 3)
    assert len(table.in_view) == 4
    assert len(set(table.in_view) & set(before)) >= 3
    assert all(abs(places - track.place).min() < 2 for track in table.tracker.tracks)


@pytest.mark.parametrize(
    ("dice", "moved", "same_dice"),
    [
        pytest.param([(60, 60), (400, 80), (240, 260)], 3, 3, id="the camera is knocked"),
        pytest.param([(200, 160), (224, 160), (212, 184)], 3, 0, id="one hand is pushed"),
        pytest.param([(60, 60), (400, 80), (240, 260), (60, 260), (400, 260)], 3, 2, id="other dice stay"),
    ],
)
def test_dice_far_apart_that_all_shift_alike_show_that_the_camera_has_moved(dice, moved, same_dice):
    table = Table()
    table.show(dice, 8)
    before = set(table.in_view)
    table.show([(x, y - 32) for x, y in dice[:moved]] + dice[moved:], 3)
    assert len(table.in_view) == len(dice)
    assert len(before & set(table.in_view)) == same_dice


def test_a_die_is_read_in_the_very_frame_in_which_its_cup_comes_off():
    table = Table()
    table.show([(200, 160)], 14, cup=(200, 160))
    table.arms = 0
    table.show([(200, 160)])
    assert len(table.in_view) == 1


def test_a_die_that_the_first_look_misses_is_looked_for_again():
    table = Table()
    table.show([(200, 160)], 14, cup=(200, 160))
    table.arms, table.blind = 0, True
    table.show([(200, 160)])
    table.blind = False
    table.show([(200, 160)])
    assert len(table.in_view) == 1


def test_a_die_that_one_look_misses_stays_in_view_for_as_long_as_it_looks_the_same():
    table = Table()
    table.show([(200, 160)], 3)
    table.blind = True
    table.tracker._motion.read_again(200 + 160j, EDGE)
    table.show([(200, 160)])
    assert len(table.in_view) == 1
    table.show([])
    assert table.in_view == []


@pytest.mark.parametrize(("later_s", "rests"), [(0.1, False), (0.5, True)])
def test_a_die_that_at_once_shows_another_face_is_still_rolling_and_not_half_hidden(later_s, rests):
    table = Table()
    table.show([(200, 160)], 14, cup=(200, 160))
    table.arms = 0
    picture = table.show([(200, 160)])
    [track] = table.tracker.tracks
    track.at_rest, table.chances = False, (0, 0.6, 0, 0.4, 0, 0)
    table.tracker._motion.read_again(200 + 160j, EDGE)
    table.tracker.look(picture, table.now + later_s)
    assert (track.in_view, track.at_rest) == (True, rests)
