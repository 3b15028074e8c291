"""One die at one place on the table, and the evidence gathered about it. A die that is moved becomes another track."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from tabletop.arrays import Picture
from tabletop.reveal import thresholds as t
from tabletop.reveal.bare_table import Surroundings
from tabletop.reveal.cover import SeenCup
from tabletop.vision.die import Die
from tabletop.vision.frames import over_frames

BEYOND_DOUBT = 0.9999
"""Thirty dice share a risk of 1 in 1,000."""


@dataclass(eq=False)
class Track:
    id: int
    place: complex
    """On the table, so that it holds when the camera moves."""
    die: Die
    crop: Picture
    came: float
    """When it was first seen; minus infinity if it was there when watching began."""
    seen: float
    """When it was last in view."""
    shown: float
    """When it last came into view."""
    surroundings: Surroundings
    bare_before: float = -math.inf
    """When its place was last seen bare before it came."""
    bare_once: bool = False
    """Whether its place looked bare in any one frame just before, which a passing hand can imitate."""
    appeared: float = -math.inf
    """The time of the frame in which it last came into view. It may have lain there a frame earlier."""
    place_is_still: bool = False
    place_is_bare: bool = False
    """How its place looks while it is out of view."""
    covered_for: float = 0
    """The longest that its place has been covered before it showed, if that was as long as a cup is down."""
    lay_covered: bool = False
    """Whether that was so when it first showed."""
    seat_cleared: bool = False
    """Something that had long lain at its seat left as it showed, and nothing that could be a cup stayed."""
    cup_glimpsed: bool = False
    """A cup was seen at its place at some time while that was covered."""
    under_part_of_a_cup: bool = False
    """Part of one long showed at its place and has gone, and the whole was never made out."""
    cup_set_aside: bool = False
    """A cup was set aside at its seat as it showed."""
    peeked_at: bool = False
    """A cup has stood on it since it was first seen, or was tilted beside it for just as long as it showed."""
    toyed_with: bool = False
    """Enough lost dice had just been picked up nearby to be it and all that came with it."""
    from_lost_dice: float = math.inf
    """How many edges it appeared from the place of the nearest. People keep them together."""
    in_view: bool = True
    at_rest: bool = False
    gone: float | None = None
    """When its place was seen without it, so that it is not merely covered."""
    covered_at: float = -math.inf
    """When something last hid it."""
    hidden_at: complex | None = None
    """Its place when it was last out of view."""
    shifted_at: frozenset[float] = frozenset()
    """The times at which it came back into view a little moved."""
    clear_at: float = math.inf
    """When it first lay with no finger or cup near."""
    fingers_near: bool = False
    """Whether some were as it came."""
    cups_over: dict[SeenCup, float] = field(default_factory=dict)
    """Cups that were at its place as it came into view, each with the chance that it came off this die."""
    cups_tilted: set[SeenCup] = field(default_factory=set)
    """Cups that were tilted beside it as it came, as they are for a peek."""
    dragged_from: dict[SeenCup, float] = field(default_factory=dict)
    """Cups that stood nearby, each with the chance that it was dragged here, unseen, and came off it."""
    cups_in_view: set[SeenCup] = field(default_factory=set)
    """Cups that were seen standing while it lay in view, so that it was not under them."""
    cups_not_off: set[SeenCup] = field(default_factory=set)
    """Those cups at its place that are still there."""
    cups_beside: set[SeenCup] = field(default_factory=set)
    """Cups that were down before it came, and that it cannot have been under."""
    in_a_cup: bool = False
    cocked: bool = False
    fallen_from: Track | None = None
    """What was taken for no die, and went as this came beside it. It may have been this die, cocked."""
    flatnesses: deque[float] = field(default_factory=lambda: deque(maxlen=3))
    counted: bool = False
    """It has lain among the hands with every die of the table there, and nothing that comes later can change that."""
    tallied_as: Die | None = None
    """How the die that began here was read when the table was told the tally, if that was beyond question."""
    last_rolls: bool = False
    """It was left as the last roll showed it, so it is probably about to be scooped."""
    vouched: bool = False
    """The table has said that it is in play."""
    seen_for: float = 0
    looks: deque[Die] = field(default_factory=lambda: deque(maxlen=5))

    @property
    def put_down(self) -> bool:
        """Whether it came from somebody's fingers, and not from under something that had lain there."""
        onto_bare_table = self.came - self.bare_before < t.COVERED_S and not (self.peeked_at or self.lay_covered)
        return onto_bare_table or (self.toyed_with and not self.peeked_at)

    @property
    def always_there(self) -> bool:
        """It lay there when watching began, and not at a peek or in a cup that was about to be turned over."""
        return math.isinf(self.came) and not self.peeked_at

    @property
    def among_lost_dice(self) -> bool:
        return self.from_lost_dice < t.IN_A_CUP

    @property
    def dragged_cup(self) -> float:
        return max(self.dragged_from.values(), default=0)

    @property
    def cup(self) -> float:
        """The chance that a cup came off it."""
        came_off = (chance for cup, chance in self.cups_over.items() if cup not in self.cups_not_off)
        in_part = t.PART_OF_A_CUP if self.under_part_of_a_cup and self.cup_beside < t.PART_OF_A_CUP else 0
        return max([self.dragged_cup, in_part, *came_off])

    @property
    def under_the_foot(self) -> bool:
        """Whether a cup was seen at this very place."""
        return self.cup_glimpsed or self.peeked_at

    @property
    def cup_beside(self) -> float:
        return max((cup.chance for cup in self.cups_beside | self.cups_not_off), default=0)

    @property
    def known_well(self) -> bool:
        """Whether another look could teach nothing."""
        return len(self.looks) == self.looks.maxlen and self.die.confidence >= BEYOND_DOUBT and not self.cocked

    @property
    def lay_flat(self) -> bool:
        """Whether it was read beyond question, at rest on a face."""
        return self.at_rest and self.die.sure and not self.cocked

    def handled_since(self, earlier: Track) -> bool:
        """Whether fingers can have come between an earlier die at this place and this one."""
        return earlier.seen - earlier.came > t.SLIDING_S and earlier.seen < earlier.covered_at < self.came

    def edges_from(self, place: complex) -> float:
        return abs(self.place - place) / self.die.size

    def beside(self, standing: set[SeenCup]) -> None:
        """A cup that was seen to stand while this die lay in view stays in evidence when it is lifted."""
        self.cups_beside = standing | {cup for cup in self.cups_beside if cup.seen > self.came}

    def see(self, die: Die, crop: Picture) -> None:
        if die.sure and die.face != self.die.face:  # the earlier looks were unsure, and must not outvote it
            self.looks.clear()
        self.looks.append(die)
        if die.confidence >= max(look.confidence for look in self.looks):
            self.die, self.crop = die, crop
        self.die = over_frames(self.die, self.looks)
