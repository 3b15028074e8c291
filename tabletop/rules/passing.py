"""Paso: who may pass, which hands bear a pass out, and what doubting one decides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tabletop.rules.game import FACES, Call, Game
from tabletop.rules.house import FULL_HAND, Rules
from tabletop.rules.notes import Note, RefusedError, note
from tabletop.rules.verdicts import Verdict, lost


def _pass_barred(game: Game, name: str) -> Note | None:
    """Why this player may not pass in this round, whatever has been said."""
    if not game.rules.paso:
        return note("no-paso")
    return None if game.player(name).dice == FULL_HAND else note("pass-needs-five", name=name)


def pass_refusal(game: Game) -> Note | None:
    """Why the player on turn may not pass, or None if they may."""
    if game.turn is None:
        return note("game-over", winner=game.winner)
    if game.call:
        return note("call-open", call=game.call.kind)
    if barred := _pass_barred(game, game.turn):
        return barred
    if game.passer:
        return note("pass-after-pass")
    return None if game.standing else note("pass-needs-bid")


def passers(game: Game) -> tuple[str, ...]:
    """Who can have passed in this round, whatever has been logged."""
    return tuple(player.name for player in game.playing if not _pass_barred(game, player.name))


def make_pass(game: Game, by: str | None = None) -> Game:
    """The player on turn passes. Naming the passer catches up on unlogged moves, so it need only be possible."""
    turn = game.bidding()
    name = game.acting(by or turn).name
    if why := _pass_barred(game, name) if by else pass_refusal(game):
        raise RefusedError.because(why)
    return replace(game, passer=name, turn=game.after(name))


def bears_out_pass(rules: Rules, hand: Sequence[int]) -> bool:
    """Whether a hand is what a pass claims. Ones are not wild."""
    alike = sorted(Counter(hand).values())
    return alike in ([2, 3], [5]) or (rules.paso == "or-all-different" and alike == [1] * FULL_HAND)


def open_doubt(game: Game) -> tuple[str, Call]:
    """The passer, and the dudo against their pass."""
    game.in_progress()
    if game.call is None or game.passer is None:
        raise RefusedError("no-doubted-pass")
    return game.passer, game.call


def pass_is_true(game: Game, faces: Sequence[int]) -> bool:
    """Judge the doubted pass by the passer's dice alone."""
    passer = game.player(open_doubt(game)[0])
    for face in faces:
        if face not in FACES:
            raise RefusedError("no-such-face", face=face)
    if len(faces) != passer.dice:
        raise RefusedError("wrong-pass-reveal", shown=len(faces), name=passer.name, held=passer.dice)
    return bears_out_pass(game.rules, faces)


def settle_pass(game: Game, true: bool) -> tuple[Game, Verdict]:
    """End the round of a doubted pass."""
    passer, call = open_doubt(game)
    after, verdict = lost(replace(game, call=None), call.caller if true else passer)
    return after, replace(verdict, bidder=passer, call=call.kind, caller=call.caller, paso=True)
