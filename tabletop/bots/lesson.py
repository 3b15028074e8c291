"""How to play: a few set rounds, with a coach. It teaches only the rules that the table plays by."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabletop import rules
from tabletop.bots.levels import Choice
from tabletop.bots.playing import made
from tabletop.bots.practice import OPPONENTS, YOU, Practice
from tabletop.rules import Bid, Direction, Game, Note, RefusedError, Rules, note

_NAMES = YOU, ROSA, TOMAS = (YOU, *OPPONENTS[:2])
_SHORT_HAND = 3


@dataclass(frozen=True)
class Cue:
    """A move for the learner to make, and why."""

    choice: Choice
    says: tuple[Note, ...]


Moves = tuple[Cue | Choice, ...]
"""Those that are no cue are the computers'."""


@dataclass(frozen=True)
class Scene:
    hands: tuple[str, str, str]
    """The faces of the learner, Rosa and Tomás."""
    opener: str
    moves: Moves
    moral: tuple[Note, ...]
    palifico: bool = False

    def game(self, house: Rules) -> Game:
        dice = [len(hand) for hand in self.hands]
        # Every hand here but the largest has lost a die, which calza needs.
        short = replace(house, start_dice=max(_SHORT_HAND, *dice))
        return replace(rules.new_game(_NAMES, short, dice, self.opener), palifico=self.palifico)


def _cue(choice: Choice, *says: Note) -> Cue:
    return Cue(choice, says)


def _bidding(house: Rules) -> Scene:
    raising = note("lesson-raise") if house.lower_face else note("lesson-raise-no-lower")
    moves = (
        _cue(Bid(1, 2), note("lesson-aim"), note("lesson-bid")),
        Bid(2, 2),
        Bid(2, 3),
        _cue(Bid(2, 5), raising, note("lesson-raise-now")),
        Bid(3, 5),
        Bid(7, 5),
        _cue("dudo", note("lesson-dudo")),
    )
    direction = (note("lesson-direction"),) if house.direction == "opener" else ()
    return Scene(("255", "245", "336"), YOU, moves, (note("lesson-dudo-moral"), *direction))


def _wild_ones() -> Scene:
    moves: Moves = Bid(3, 4), _cue(Bid(4, 4), note("lesson-wild")), "dudo"
    return Scene(("114", "236", "45"), TOMAS, moves, (note("lesson-wild-moral"),))


def _bidding_ones(house: Rules) -> Scene:
    over_half = house.to_ones == "over-half"
    halving = note("lesson-ones-over-half") if over_half else note("lesson-ones-half")
    moves: Moves = Bid(2, 3), Bid(4, 3), _cue(Bid(3 if over_half else 2, 1), halving), "dudo"
    return Scene(("111", "35", "33"), ROSA, moves, (note("lesson-ones-moral"),))


def _palifico(house: Rules) -> Scene:
    lock = note("lesson-palifico-everyone") if house.palifico_lock == "everyone" else note("lesson-palifico")
    says = (lock, note("lesson-palifico-not-wild")) if house.wild_ones else (lock, note("lesson-palifico-doubt"))
    moves = Bid(1, 4), Bid(3, 4), _cue("dudo", *says)
    return Scene(("112", "4", "46"), ROSA, moves, (note("lesson-palifico-moral"),), palifico=True)


def _calza(house: Rules) -> Scene:
    who = {
        "anyone": note("lesson-calza-anyone"),
        "not-next": note("lesson-calza-not-next"),
        "on-turn": note("lesson-calza-on-turn"),
    }
    limits = (
        (house.calza_spare, note("lesson-calza-spare")),
        (house.calza_needs == "half-the-dice", note("lesson-calza-needs")),
        (not house.calza_heads_up, note("no-calza-heads-up")),
        (house.palifico and not house.calza_in_palifico, note("no-calza-in-palifico")),
    )
    moves = Bid(3, 6), _cue("calza", note("lesson-calza"), who[house.calza])
    moral = note("lesson-calza-moral"), *(limit for holds, limit in limits if holds)
    if house.calza == "not-next":
        return Scene(("66", "26", "34"), ROSA, moves, moral)
    return Scene(("66", "34", "26"), TOMAS, moves, moral)


def _paso(house: Rules) -> Scene:
    different = (note("lesson-paso-different"),) if house.paso == "or-all-different" else ()
    moves: Moves = Bid(6, 6), _cue("paso", note("lesson-paso"), *different), "dudo"
    return Scene(("33355", "22456", "23666"), TOMAS, moves, (note("lesson-paso-moral"),))


def _winning() -> Scene:
    return Scene(("25", "3", ""), ROSA, (Bid(2, 3), _cue("dudo", note("lesson-win"))), (note("lesson-win-moral"),))


def scenes(house: Rules) -> Iterator[Scene]:
    yield _bidding(house)
    if house.wild_ones:
        yield _wild_ones()
        yield _bidding_ones(house)
    if house.palifico:
        yield _palifico(house)
    if house.calza != "off":
        yield _calza(house)
    if house.paso:
        yield _paso(house)
    yield _winning()


class Lesson(Practice):
    def __init__(self, house: Rules) -> None:
        self._house, self.scenes, self.number = house, tuple(scenes(house)), 0
        super().__init__(self.scenes[0].game(house), random.Random())
        self._shake()

    @property
    def cue(self) -> Cue | None:
        return self._moves[0] if self._moves and isinstance(self._moves[0], Cue) else None

    @property
    def computer_to_move(self) -> bool:
        return not self.shown and not self.cue

    @property
    def advice(self) -> tuple[Note, ...]:
        """What the coach says now."""
        if self.shown:
            return self.scenes[self.number - 1].moral
        return self.cue.says if self.cue else (note("lesson-listen"),)

    def play(self, choice: Choice) -> None:
        if not self.cue:
            raise RefusedError("practice-wait")
        if choice != self.cue.choice:
            if self.game.turn == YOU:
                made(self.game, choice)  # an illegal move is answered with the rule that it breaks
            if isinstance(self.cue.choice, Bid):
                raise RefusedError("lesson-try-bid", bid=self.cue.choice)
            raise RefusedError("lesson-try-word", word=self.cue.choice)
        self._moves.pop(0)
        super().play(choice)

    def send(self, direction: Direction) -> None:
        raise RefusedError("lesson-goes-left")

    def _computers_choice(self) -> Choice:
        choice = self._moves.pop(0)
        assert not isinstance(choice, Cue)
        return choice

    def _shake(self) -> None:
        scene, self.number = self.scenes[self.number], self.number + 1
        self.game, self._moves = scene.game(self._house), list(scene.moves)
        self._hands = {name: tuple(map(int, hand)) for name, hand in zip(_NAMES, scene.hands, strict=True) if hand}
