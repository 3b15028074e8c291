"""How a round ends: one player loses or gains, and the next round begins."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tabletop.rules.game import Bid, CallKind, Game, Player
from tabletop.rules.seating import new_round, with_player


@dataclass(frozen=True)
class Verdict:
    """With no call logged there is no bid, bidder, call, caller or count. A doubted pass has no bid or count."""

    bid: Bid | None
    bidder: str | None
    """Or the passer."""
    call: CallKind | None
    caller: str | None
    palifico: bool
    """Whether the round that it ends was one."""
    count: int | None
    player: str
    change: int
    """What happened to `player`'s dice and spares together: -1, 0 or 1."""
    paso: bool = False
    """Whether the call doubted a pass."""
    spare: bool = False
    """Whether the change was a spare, so that the cup holds what it held."""


def lost(game: Game, name: str) -> tuple[Game, Verdict]:
    """End a round that has no open call with this player's loss."""
    game.bidding()
    player = game.acting(name)
    if player.spares:
        return _round_ended(game, player, spares=-1)
    return _round_ended(game, player, dice=-1)


def gained(game: Game, name: str) -> tuple[Game, Verdict]:
    """End a round that has no open call as this player's right calza would."""
    game.bidding()
    player = game.acting(name)
    if player.dice < game.rules.start_dice:
        return _round_ended(game, player, dice=1)
    return _round_ended(game, player, spares=int(game.rules.calza_spare))


def _round_ended(game: Game, player: Player, dice: int = 0, spares: int = 0) -> tuple[Game, Verdict]:
    verdict = Verdict(None, None, None, None, game.palifico, None, player.name, dice + spares, spare=bool(spares))
    on_one = player.dice + dice == 1
    changed = replace(
        player, dice=player.dice + dice, spares=player.spares + spares, had_palifico=player.had_palifico or on_one
    )
    return new_round(with_player(game, changed), player.name, palifico=on_one and not player.had_palifico), verdict
