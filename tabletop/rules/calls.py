"""Dudo and calza: who may call, and what the count then decides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabletop.rules.game import FACES, FULL_HAND, Bid, Call, CallKind, Game, Said
from tabletop.rules.notes import RefusedError
from tabletop.rules.seating import new_round, with_player


@dataclass(frozen=True)
class Verdict:
    bid: Bid
    bidder: str
    call: CallKind
    caller: str
    palifico: bool
    """Whether the round that it ends was one."""
    count: int
    player: str
    change: int
    """What happened to `player`'s dice: -1, 0 or 1."""


def _check_calza(game: Game, caller: str, bidder: str) -> None:
    rules = game.rules
    if rules.calza == "off":
        raise RefusedError("no-calza")
    if game.palifico and not rules.calza_in_palifico:
        raise RefusedError("no-calza-in-palifico")
    if len(game.playing) == 2 and not rules.calza_heads_up:
        raise RefusedError("no-calza-heads-up")
    if caller == bidder:
        raise RefusedError("own-bid", name=caller)
    if rules.calza == "on-turn" and caller != game.turn:
        raise RefusedError("not-on-turn", call="calza", turn=game.turn)
    if rules.calza == "not-next" and caller == game.turn:
        raise RefusedError("calza-not-next", name=caller)


def make_call(game: Game, kind: CallKind, caller: str | None = None) -> Game:
    """Call against the standing bid. The caller is the player on turn unless named."""
    turn = game.bidding()
    name = game.acting(caller or turn).name
    if game.standing is None:
        raise RefusedError("no-bid", call=kind)
    if kind == "calza":
        _check_calza(game, name, game.standing.bidder)
    elif name != turn:
        raise RefusedError("not-on-turn", call=kind, turn=turn)
    return replace(game, call=Call(kind, name))


def open_call(game: Game) -> tuple[Said, Call]:
    game.in_progress()
    if game.call is None or game.standing is None:
        raise RefusedError("no-call")
    return game.standing, game.call


def count_faces(game: Game, faces: Sequence[int]) -> int:
    """How many of all the dice in play match the called bid."""
    said, _ = open_call(game)
    for face in faces:
        if face not in FACES:
            raise RefusedError("no-such-face", face=face)
    if len(faces) != game.dice_in_play:
        raise RefusedError("wrong-reveal", shown=len(faces), in_play=game.dice_in_play)
    return sum(face in game.matching_faces(said.bid.face) for face in faces)


def settle(game: Game, count: int) -> tuple[Game, Verdict]:
    """End the round with `count` matching dice."""
    said, call = open_call(game)
    if not 0 <= count <= game.dice_in_play:
        raise RefusedError("bad-count", in_play=game.dice_in_play)
    if call.kind == "dudo":
        player, change = game.player(call.caller if count >= said.bid.quantity else said.bidder), -1
    else:
        player = game.player(call.caller)
        change = -1 if count != said.bid.quantity else int(player.dice < FULL_HAND)
    verdict = Verdict(said.bid, said.bidder, call.kind, call.caller, game.palifico, count, player.name, change)

    dice = player.dice + change
    first_time_on_one = dice == 1 and not player.had_palifico
    game = with_player(game, replace(player, dice=dice, had_palifico=player.had_palifico or dice == 1))
    return new_round(game, player.name, palifico=first_time_on_one), verdict
