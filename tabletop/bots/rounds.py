"""What is public in a round, as arrays with a row for each round, so that training can play thousands at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from tabletop import rules
from tabletop.arrays import Array
from tabletop.rules import FACES, MOST_PLAYERS, Game

FACE_NUMBERS = np.array(FACES)


@dataclass(frozen=True)
class Rounds:
    """Seats count from 0 in the order of play, and only players with dice have one."""

    # For each round.
    seats: Array
    wild: Array
    lower_face: Array
    over_half: Array
    paso: Array
    """0 without paso, 1 with it, and 2 if five different faces bear a pass out too."""
    turn: Array
    quantity: Array
    """The standing bid's, or 0."""
    face: Array
    bidder: Array
    jump: Array
    """How far the standing bid went over the least on its face."""
    passed: Array
    # For each round and seat.
    dice: Array
    held: Array
    """Dice and spares."""
    gains: Array
    """Whether a right calza would add to that."""
    may_calza: Array
    opens_on_ones: Array
    keeps_face: Array
    # For each round, seat and face.
    named: Array
    """The seat's last quantity on that face, or 0."""
    times: Array
    brought: Array
    """Whether the seat opened on that face or changed to it, which says more than following it does."""

    @classmethod
    def of(cls, game: Game) -> Rounds:
        """The one round that this game is in."""
        names = [game.in_progress()]
        while len(names) < len(game.playing):
            names.append(game.after(names[-1]))
        house, players = game.rules, [game.player(name) for name in names]

        def by_seat(values: Sequence[int], kind: type) -> Array:
            return np.array([[*values, *[0] * (MOST_PLAYERS - len(values))]], kind)

        def opens_on_ones(dice: int) -> bool:
            return game.palifico or (dice == 1 if house.open_on_ones == "last-die" else bool(house.open_on_ones))

        locks_all = house.palifico_lock == "everyone"
        rounds = cls(
            seats=np.array([len(names)]),
            wild=np.array([game.ones_are_wild]),
            lower_face=np.array([house.lower_face]),
            over_half=np.array([house.to_ones == "over-half"]),
            paso=np.array([2 if house.paso == "or-all-different" else int(house.paso)]),
            **{name: np.zeros(1, int) for name in ("turn", "quantity", "face", "bidder", "jump")},
            passed=np.zeros(1, bool),
            dice=by_seat([player.dice for player in players], int),
            held=by_seat([player.dice + player.spares for player in players], int),
            gains=by_seat([house.calza_spare or player.dice < house.start_dice for player in players], bool),
            may_calza=by_seat(
                [house.calza != "not-next" and not rules.call_barred(game, "calza", name) for name in names], bool
            ),
            opens_on_ones=by_seat([opens_on_ones(player.dice) for player in players], bool),
            keeps_face=by_seat([game.palifico and (locks_all or player.dice > 1) for player in players], bool),
            **{name: np.zeros((1, MOST_PLAYERS, len(FACES)), np.int8) for name in ("named", "times", "brought")},
        )
        for said in game.bids:
            if said.bidder in names:
                rounds = replace(rounds, turn=np.array([names.index(said.bidder)]))
                rounds = rounds.after(np.array([said.bid.quantity]), np.array([said.bid.face]))
        return replace(rounds, turn=np.zeros(1, int), passed=np.array([game.passer is not None]))

    @classmethod
    def joined(cls, parts: Sequence[Rounds]) -> Rounds:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Array) -> Rounds:
        return Rounds(*(getattr(self, field.name)[rows] for field in fields(self)))

    def at(self, values: Array, ahead: int = 0) -> Array:
        """Of values by seat, those of the seat so far ahead of the one on turn."""
        taken: Array = values[np.arange(len(self.turn)), (self.turn + ahead) % self.seats]
        return taken

    def matching(self, counts: Array) -> Array:
        """From how many dice show each face, how many count for a bid on each face."""
        matching: Array = counts + counts[:, :1] * (self.wild[:, None] & (FACE_NUMBERS > 1))
        return matching

    def least_quantities(self) -> Array:
        """For each face, the least quantity that beats the standing bid."""
        quantity, face, wild = self.quantity[:, None], self.face[:, None], self.wild[:, None]
        least = quantity + (face >= FACE_NUMBERS)
        half = np.where(self.over_half[:, None], quantity // 2 + 1, (quantity + 1) // 2)
        least = np.where(wild & (FACE_NUMBERS == 1) & (face > 1), half, least)
        least = np.where(wild & (FACE_NUMBERS > 1) & (face == 1), 2 * quantity + 1, least)
        return np.asarray(np.where(quantity > 0, least, 1))

    def open_faces(self) -> Array:
        """Which faces the seat on turn may name."""
        face, ones = self.face[:, None], FACE_NUMBERS == 1
        high_enough = (face <= FACE_NUMBERS) | self.lower_face[:, None] | (self.wild[:, None] & ones)
        following = high_enough & ((face == FACE_NUMBERS) | ~self.at(self.keeps_face)[:, None])
        opening = ~ones | self.at(self.opens_on_ones)[:, None]
        return np.asarray(np.where(self.quantity[:, None] > 0, following, opening))

    def after(self, quantity: Array, face: Array) -> Rounds:
        """The seat on turn bids, or with a quantity of 0 passes."""
        bids = quantity > 0
        place = np.flatnonzero(bids), self.turn[bids], face[bids] - 1
        named, times, brought = self.named.copy(), self.times.copy(), self.brought.copy()
        named[place] = quantity[bids]
        times[place] += 1
        brought[place] |= (face != self.face)[bids]
        least = self.least_quantities()[np.arange(len(face)), face - 1]
        return replace(
            self,
            turn=(self.turn + 1) % self.seats,
            quantity=np.where(bids, quantity, self.quantity),
            face=np.where(bids, face, self.face),
            bidder=np.where(bids, self.turn, self.bidder),
            jump=np.where(bids, np.maximum(quantity - least, 0), self.jump),
            passed=~bids,
            named=named,
            times=times,
            brought=brought,
        )
