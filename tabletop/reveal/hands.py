"""Which of a roll's lifts are hands, whose they are, and each die's chance of being in play."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from tabletop.reveal import thresholds as t
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift
from tabletop.reveal.matching import Matching, matchings
from tabletop.reveal.members import admit, odds_apart
from tabletop.reveal.report import Hands
from tabletop.reveal.rival_dice import Hidden, rivalled
from tabletop.reveal.seats import Seating, Seats, round_the_table
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike

_WORTH_WEIGHING = 0.02
_TAKEN_ON_TRUST = 1e4


@dataclass(frozen=True)
class Hand:
    lift: Lift
    dice: Mapping[Followed, float]
    """Each with its chance of being in play, if it is a die at all."""
    chance: float
    """That this is a hand."""
    held: int
    seat: str | None = None
    """Whose it is most likely to be."""
    owner: str | None = None
    """The same, if that is sure."""
    seated: bool = False
    """Whether its place could tell whose it is."""

    @cached_property
    def counted(self) -> list[Followed]:
        return [die for die, chance in self.dice.items() if chance > 0.5 and die.as_it_counts[1].probable]

    @property
    def whole(self) -> bool:
        return len(self.counted) == self.held


@dataclass(frozen=True)
class FoundHands:
    hands: tuple[Hand, ...] = ()
    """In the order in which they came up."""
    whole: bool = False
    """Every player has a hand, and of the right size."""
    seatings: tuple[tuple[Seating, Mapping[str, Lift]], ...] = ()
    """Those that these hands leave possible, for `Seats.learn`."""
    log_weight: float = 0
    """How well they fit the players' dice and seats, against no cup being up."""
    left_over: tuple[Followed, ...] = ()
    """Dice that seemed to come from under a cup, and are in no hand."""
    no_die_unseen: bool = False
    """Every die of the table is accounted for, so no hand has taken in a stray in place of a hidden one."""

    @property
    def certain(self) -> tuple[Hand, ...]:
        return tuple(hand for hand in self.hands if hand.chance >= t.CERTAIN)

    @property
    def complete(self) -> bool:
        """Whole, with no doubt that any die is in play."""
        return self.whole_with(t.CERTAIN)

    def put_down_last(self, hand: Hand) -> bool:
        """Whether it is a lone die that came onto bare table well after every other hand, as one does that is paid."""
        lift, others = hand.lift, max((other.lift.came for other in self.hands if other is not hand), default=math.inf)
        return hand.held == 1 and lift.put_down and lift.odds < t.PLAINLY_A_HAND and lift.came > others + t.COVERED_S

    def whole_with(self, chance: float) -> bool:
        """Whole, and each die in play with at least this chance."""
        return self.whole and all(hand.dice[die] >= chance for hand in self.hands for die in hand.counted)


def _seats_amiss(matching: Matching, lifts: Sequence[Lift], hands: Hands) -> int:
    """How many have no hand, or one of the wrong size."""

    def fits(lift: Lift, held: int) -> bool:
        return sum(chance > 0.5 for chance in lift.belonging(held).values()) == held

    return sum(n is None or not fits(lifts[n], held) for n, (_, held) in zip(matching.lifts, hands, strict=True))


def _whole(matching: Matching, lifts: Sequence[Lift], hands: Hands) -> bool:
    return None not in matching.lifts and not _seats_amiss(matching, lifts, hands)


def _still_coming_up(lift: Lift) -> bool:
    """Its size so far is no sign that people have changed places."""
    arriving = any(die.last.in_view and not die.came_to_rest for die in lift.members)
    return lift.odds >= t.PLAINLY_A_HAND and arriving


def _pool(lifts: Sequence[Lift], hands: Hands, seats: Seats, reseat: bool, least_odds: float) -> list[Matching]:
    """By the seats if they are known, else by the order round the table, and failing that by the sizes alone."""
    names = [name for name, _ in hands]
    known = seats.possible(names)
    reseat = reseat and not any(map(_still_coming_up, lifts))
    seated = matchings(lifts, hands, known, least_odds=least_odds, may_move=reseat) if known else []
    if seated and (not reseat or len(lifts) < len(hands) or _whole(seated[0], lifts, hands)):
        return seated
    by_size = matchings(lifts, hands, [None], least_odds=least_odds)
    places = [lifts[number].middle for number in by_size[0].lifts if number is not None]
    if len(places) < len(hands):
        return seated or by_size
    anew = matchings(lifts, hands, seats.as_told(round_the_table(places, names)), False, least_odds)
    if not _whole(by_size[0], lifts, hands):
        return seated or anew
    # People may change places, but one hand away from its seat is as likely somebody who is out and plays along.
    plain = all(lifts[number].odds >= t.PLAINLY_A_HAND for number in by_size[0].lifts if number is not None)
    if seated and not least_odds and (_seats_amiss(seated[0], lifts, hands) == 1 or not plain):
        return seated
    return anew if _whole(anew[0], lifts, hands) else by_size  # the names were not given in seating order


def _may_be_gathered(hidden: Track, new: Track) -> bool:
    """The arm that pushes a die to the middle also hides the place that it has left."""
    just_before = 0 < new.came - hidden.seen < t.GLIMPSE_S
    return just_before and hidden.at_rest and hidden.die.face == new.die.face and alike(hidden.die, new.die)


def _with_pushed_dice(
    lifts: Sequence[Lift], pool: Sequence[Matching], hands: Hands, arrived: Mapping[Track, float]
) -> list[Lift] | None:
    """The lifts again, with dice that lie apart given to the hands that may be short, if there are any such."""
    room: Counter[int] = Counter()
    for matching in (m for m in pool if m.log_weight > pool[0].log_weight - 1):
        for number, (_, held) in zip(matching.lifts, hands, strict=True):
            if number is not None and lifts[number].odds > t.AT_THE_SEAT:
                room[number] = max(room[number], held - len(lifts[number].plain))
    gaps = list(room.elements())
    hands_too = {n for n in pool[0].lifts if n is not None and lifts[n].odds > t.AT_THE_SEAT}
    seats = pool[0].seating.places.values() if pool[0].seating else ()
    # Dice are pushed to the middle or a little forward. One at another seat may be that player's, or have been.
    taken = [seat for seat in seats if all(lifts[n].edges_from(seat) > t.BESIDE_THE_CUP for n in room)]
    hands_too |= {n for n, lift in enumerate(lifts) if any(lift.edges_from(seat) < t.TWO_CUPS for seat in taken)}
    # Several that came at once were not pushed, if a lost die came with them or the hands lack fewer.
    several = (n for n, lift in enumerate(lifts) if len(lift.core) > 1)
    hands_too |= {n for n in several if lifts[n].with_a_lost_die or (lifts[n].cup and len(lifts[n].core) > len(gaps))}
    apart = [die for n, lift in enumerate(lifts) if n not in {*room, *hands_too} for die in lift.members]
    out_of_view = [die.last for n in hands_too for die in lifts[n].core if not die.last.in_view]
    apart = [die for die in apart if not any(_may_be_gathered(old, die.first) for old in out_of_view)]
    if not gaps or not apart:
        return None
    odds = np.array([[odds_apart(lifts[gap], die, arrived[die.first]) for gap in gaps] for die in apart])
    away = np.array([[lifts[n].edges_from(die.first.place) for n in (*gaps, *room)] for die in apart])
    nearest = away.min(1, keepdims=True)
    odds[(nearest < t.TWO_CUPS) & (away[:, : len(gaps)] > 2 * t.TWO_CUPS)] = 0  # it lies with another hand
    filled = {gap: replace(lifts[gap], members=dict(lifts[gap].members)) for gap in gaps}
    given = set()
    for row, column in zip(*linear_sum_assignment(odds, maximize=True), strict=True):
        if odds[row, column] > t.PUT_BESIDE / 2:
            admit(filled[gaps[column]], apart[row], odds[row, column])
            given |= {apart[row]} if odds[row, column] > 1 else set()
    return [filled.get(n, lift) for n, lift in enumerate(lifts) if given.isdisjoint(lift.core)]


def _hand(lift: Lift, number: int, pool: Sequence[Matching], whole: Sequence[Matching], hands: Hands) -> Hand:
    def share(among: Sequence[Matching]) -> Counter[int | None]:
        """By the seat that it is given to."""
        weights = np.exp([matching.log_weight - among[0].log_weight for matching in among])
        shares: Counter[int | None] = Counter()
        for matching, weight in zip(among, weights / weights.sum(), strict=True):
            shares[matching.lifts.index(number) if number in matching.lifts else None] += weight
        return shares

    seat = pool[0].lifts.index(number)
    name, held = hands[seat]
    chance = float(1 - share(pool)[None])
    named = pool[0].seating and share(whole or pool)[seat] >= t.NAMED * chance
    dice = {die: chance * min(1, each / die.as_it_counts[1].real) for die, each in lift.belonging(held).items()}
    full = sum(each > chance / 2 and die.as_it_counts[1].probable for die, each in dice.items()) >= held
    least = chance / 2 if full else _WORTH_WEIGHING
    dice = {die: each for die, each in dice.items() if each > least}
    return Hand(lift, dice, chance, held, name, name if named else None, pool[0].seating is not None)


def _beside_rivals(
    hand: Hand, seating: Seating | None, uncounted: Sequence[Followed], hidden: Hidden, up: Sequence[Lift]
) -> Hand:
    seat = seating.places[hand.seat] if seating and hand.seat else None
    doubted = rivalled(hand.lift, hand.counted, seat, uncounted, hidden, up)
    return replace(hand, dice={**hand.dice, **{die: min(hand.dice[die], t.RIVALLED) for die in doubted}})


def find_hands(
    lifts: Sequence[Lift],
    arrived: Mapping[Track, float],
    hands: Hands,
    seats: Seats,
    hidden: Hidden,
    reseat: bool = True,
    on_trust: bool = False,
) -> FoundHands:
    """With `reseat`, people may have changed places. `on_trust` takes any dice for a hand, to see if they would do."""
    least_odds = _TAKEN_ON_TRUST if on_trust else 0
    pool = _pool(lifts, hands, seats, reseat, least_odds)
    if (filled := _with_pushed_dice(lifts, pool, hands, arrived)) is not None:
        refilled = _pool(filled, hands, seats, reseat, least_odds)
        if _seats_amiss(refilled[0], filled, hands) <= _seats_amiss(pool[0], lifts, hands):
            lifts, pool = filled, refilled
    if on_trust:
        trusted = [replace(lift, members={d: max(odds, 1) for d, odds in lift.members.items()}) for lift in lifts]
        lifts, pool = trusted, _pool(trusted, hands, seats, reseat, least_odds)
    best = pool[0]
    whole = [m for m in pool if set(m.lifts) == set(best.lifts) and _whole(m, lifts, hands)]
    whole = whole if best in whole else []
    fitting = [m for m in whole or pool if m.log_weight > best.log_weight + math.log(1 - t.CERTAIN)]
    if seats.told:  # play goes to the left, which is clockwise from above
        whole = [m for m in fitting if m.seating and m.seating.clockwise] or whole
        pool = [*whole[:1], *(m for m in pool if m not in whole[:1])]
        best = pool[0]
    found = [_hand(lifts[number], number, pool, whole, hands) for number in best.lifts if number is not None]
    seatings = {
        id(m.seating): (
            m.seating,
            {name: lifts[n] for (name, _), n in zip(hands, m.lifts, strict=True) if n is not None},
        )
        for m in reversed(fitting)
        if m.seating and None not in best.lifts
    }
    counted = {die for hand in found for die in hand.counted}
    uncounted = [die for lift in lifts for die in lift.members if die not in counted]
    up = [hand.lift for hand in found]
    found = found if on_trust else [_beside_rivals(hand, best.seating, uncounted, hidden, up) for hand in found]
    on_the_table = (lift for lift in lifts if lift.covered or math.isfinite(lift.clear_at))  # else perhaps in a cup
    likely = (lift for lift in on_the_table if lift.odds > 1 and not lift.may_be_thrown)
    plain = (die for lift in likely for die in lift.plain if die not in counted)
    left_over = tuple(die for die in plain if die.first.covered_for and not die.first.put_down)
    all_whole = len(found) == len(hands) and all(hand.whole for hand in found)
    return FoundHands(
        tuple(sorted(found, key=lambda hand: hand.lift.came)),
        all_whole,
        tuple(seatings.values()),
        best.log_weight,
        left_over,
    )


def only_shifted(earlier: Track, track: Track) -> bool:
    """The same face at much the same place was not thrown. A camera in somebody's hand makes a die seem to move."""
    return earlier.die.face == track.die.face and earlier.edges_from(track.place) < t.IN_A_CUP


def _landed(die: Followed, arrived: Mapping[Track, float]) -> float:
    first = next(track for track in die.tracks if only_shifted(track, die.last))
    return arrived.get(first, first.came)


def as_thrown(
    dice: Sequence[Followed], arrived: Mapping[Track, float], hands: Hands, on_trust: bool
) -> FoundHands | None:
    """Dice that are thrown or tipped out lie in no hands. They count if they are just enough, and came at once."""
    lying = [die for die in dice if die.last.in_view and die.last.at_rest and die.as_it_counts[1].probable]
    times = [_landed(die, arrived) for die in lying]
    if len(lying) != sum(held for _, held in hands) or not (on_trust or max(times) - min(times) < t.THROW_S):
        return None
    lift = Lift(lying, max(times), dict.fromkeys(lying, t.CAME_WITH_THE_HAND))
    return FoundHands((Hand(lift, dict.fromkeys(lying, 1), 1, len(lying)),), whole=True)
