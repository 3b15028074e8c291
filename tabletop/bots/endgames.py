"""The expert's solved endgames: two players with few dice. `models/computer` solves them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Literal

import numpy as np

from tabletop import rules
from tabletop.arrays import Array
from tabletop.bots.stakes import chances_to_win
from tabletop.rules import FACES, Bid, Game, Said

TABLES = Path(__file__).with_name("learnt") / "endgames.npz"
REMEMBERED = {2: 12, 3: 3, 4: 2}
"""By the dice in play, how many of the last bids a player remembers. With one die each, that is all of them."""

Recalled = tuple[int, ...]
"""The bids that are remembered, as places in `Endgame.bids`."""
Group = tuple[int, int]
"""Who is on turn, the opener being 0, and the standing bid's place or -1."""


@dataclass(frozen=True)
class Endgame:
    """One round between two players, with all that the rules say of it. Pairs are for the opener and the other."""

    dice: tuple[int, int]
    wild_face: int | None
    bids: tuple[Bid, ...]
    """A raise is always later here."""
    raises: tuple[tuple[Recalled, ...], ...]
    """For each player and standing bid, the bids that may follow. The last entry is for the opening."""
    calza: tuple[float | None, ...]
    """What a right calza pays each player, if they may call it. Losing a die pays 0, and taking one pays 1."""
    remembered: int

    @classmethod
    def of(cls, game: Game) -> Endgame:
        """The round that this game, which has two players left and no bid yet, is in."""
        names = game.opener, game.after(game.opener)
        wild = 1 if game.ones_are_wild else None
        every = (Bid(quantity, face) for quantity in range(1, game.dice_in_play + 1) for face in FACES)
        bids = tuple(sorted(every, key=lambda bid: 2 * bid.quantity + 0.5 if bid.face == wild else bid.quantity))

        def facing(name: str, bid: Bid | None) -> Game:
            return replace(game, turn=name, bids=(Said(game.after(name), bid),) if bid else ())

        def raises(name: str, bid: Bid | None) -> Recalled:
            return tuple(sorted(map(bids.index, rules.legal_bids(facing(name, bid)))))

        def calza(name: str) -> float | None:
            if name not in rules.callers(facing(name, bids[0]), "calza"):
                return None
            own, other = game.player(name).dice, game.player(game.after(name)).dice
            outcomes = [own - 1, other], [own, other - 1], [own + rules.gained(game, name)[1].change, other]
            loss, win, gain = chances_to_win(outcomes)[:, 0].tolist()
            return round(float((gain - loss) / (win - loss)), 2)

        return cls(
            (game.player(names[0]).dice, game.player(names[1]).dice),
            wild,
            bids,
            tuple(tuple(raises(name, bid) for bid in (*bids, None)) for name in names),
            tuple(map(calza, names)),
            REMEMBERED[game.dice_in_play],
        )

    @property
    def name(self) -> str:
        """The same under all rules that make the same round."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    def hands(self, player: int) -> list[tuple[int, ...]]:
        return list(combinations_with_replacement(FACES, self.dice[player]))

    def calls(self, group: Group) -> tuple[Literal["dudo", "calza"], ...]:
        player, standing = group
        return () if standing < 0 else ("dudo",) if self.calza[player] is None else ("dudo", "calza")

    def after(self, recalled: Recalled, bid: int) -> Recalled:
        return (*recalled, bid)[-self.remembered :]

    def positions(self) -> dict[Group, dict[Recalled, int]]:
        """Every position that play can reach, numbered within its group. A group leads only to later groups."""
        groups: dict[Group, dict[Recalled, int]] = {(0, -1): {(): 0}}
        for standing in range(-1, len(self.bids)):
            for player in (0, 1):
                for recalled in groups.get((player, standing), ()):
                    for bid in self.raises[player][standing]:
                        later = groups.setdefault((1 - player, bid), {})
                        later.setdefault(self.after(recalled, bid), len(later))
        return dict(sorted(groups.items(), key=lambda item: item[0][1]))


Strategy = dict[Group, Array]
"""For each group, the weight of each move by position and hand. The raises come first, and then the calls."""


def unpacked(endgame: Endgame, packed: Array) -> Strategy:
    strategy, at = {}, 0
    for (player, standing), positions in endgame.positions().items():
        moves = len(endgame.raises[player][standing]) + len(endgame.calls((player, standing)))
        shape = len(positions), len(endgame.hands(player)), moves
        strategy[player, standing] = packed[at : (at := at + int(np.prod(shape)))].reshape(shape)
    return strategy


@cache
def _stored() -> frozenset[str]:
    with np.load(TABLES) as tables:
        return frozenset(tables.files)


_endgame = lru_cache(maxsize=64)(Endgame.of)


@lru_cache(maxsize=8)
def _table(endgame: Endgame) -> tuple[dict[Group, dict[Recalled, int]], Strategy] | None:
    if endgame.name not in _stored():
        return None
    with np.load(TABLES) as tables:
        return endgame.positions(), unpacked(endgame, tables[endgame.name])


def solved(game: Game, hand: Sequence[int]) -> dict[Bid | Literal["dudo", "calza", "paso"], float] | None:
    """The play of the player on turn, unless the round has no table or has gone where the table's play never goes."""
    small = len(game.playing) == 2 and game.dice_in_play in REMEMBERED
    if not small or game.passer or any(player.spares for player in game.playing):
        return None
    turn = game.in_progress()
    opener = game.after(turn) if len(game.bids) % 2 else turn
    endgame = _endgame(replace(game, opener=opener, turn=opener, bids=(), roll=1))
    if not (table := _table(endgame)) or any(said.bid not in endgame.bids for said in game.bids):
        return None
    positions, strategy = table
    recalled = tuple(endgame.bids.index(said.bid) for said in game.bids[-endgame.remembered :])
    player, standing = group = len(game.bids) % 2, recalled[-1] if recalled else -1
    if (position := positions.get(group, {}).get(recalled)) is None:
        return None
    weights = strategy[group][position, endgame.hands(player).index(tuple(sorted(hand)))].tolist()
    moves = [*(endgame.bids[bid] for bid in endgame.raises[player][standing]), *endgame.calls(group)]
    return {move: weight / sum(weights) for move, weight in zip(moves, weights, strict=True) if weight} or None
