"""Dudo and calza: who may call, and what the count then decides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tabletop.rules.game import FACES, Bid, Call, CallKind, Game, Said
from tabletop.rules.notes import Note, RefusedError, note
from tabletop.rules.verdicts import Verdict, gained, lost


def _calza_needs_last_die(game: Game) -> bool:
    full_table = game.rules.start_dice * len(game.players)
    return game.rules.calza_needs == "half-the-dice" and 2 * game.dice_in_play < full_table


def call_barred(game: Game, kind: CallKind, caller: str | None = None) -> Note | None:
    """Why nobody, or this caller if one is named, may make this kind of call in this round, whatever has been bid."""
    rules = game.rules
    if kind == "dudo":
        return None
    if rules.calza == "off":
        return note("no-calza")
    if game.palifico and not rules.calza_in_palifico:
        return note("no-calza-in-palifico")
    # With two left, whoever did not bid is on turn.
    if len(game.playing) == 2 and (not rules.calza_heads_up or rules.calza == "not-next"):
        return note("no-calza-heads-up")
    possible = (game.player(caller),) if caller else game.playing
    if _calza_needs_last_die(game) and all(player.dice > 1 for player in possible):
        return note("calza-needs-dice")
    return None


def call_refusal(game: Game, kind: CallKind, name: str) -> Note | None:
    """Why this player may not call against the standing bid or pass, or None. A call already open is ignored."""
    player = game.player(name)
    if game.turn is None:
        return note("game-over", winner=game.winner)
    if not player.dice:
        return note("player-out", name=player.name)
    if not game.under_way:
        return note("no-bid", call=kind)
    if barred := call_barred(game, kind, player.name):
        return barred
    on_turn = player.name == game.turn
    if kind == "calza" and game.passer:
        return note("no-calza-after-pass")
    if kind == "calza" and game.standing and player.name == game.standing.bidder:
        return note("own-bid", name=player.name)
    if not on_turn and (kind == "dudo" or game.rules.calza == "on-turn"):
        return note("not-on-turn", call=kind, turn=game.turn)
    if on_turn and kind == "calza" and game.rules.calza == "not-next":
        return note("calza-not-next", name=player.name)
    return None


def callers(game: Game, kind: CallKind) -> tuple[str, ...]:
    """Who may call against the standing bid or pass."""
    return tuple(player.name for player in game.playing if not call_refusal(game, kind, player.name))


def bidders(game: Game, kind: CallKind, caller: str) -> tuple[str, ...]:
    """Who can have made the bid that `caller` calls, whatever has been logged. The presumed one is first.

    That is the logged bidder if the call can stand against them, and else the nearest player before the caller.
    """
    caller = game.acting(caller).name
    can_stand = not game.passer and not call_refusal(game, kind, caller)
    logged = game.standing.bidder if game.standing and can_stand else None
    others, name = [], caller
    while (name := game.after(name, -1)) != caller:
        supposed = replace(game, bids=(Said(name, Bid(1, 2)),), turn=game.after(name), passer=None)
        if name != logged and not call_refusal(supposed, kind, caller):
            others.append(name)
    return (logged, *others) if logged else tuple(others)


def make_call(game: Game, kind: CallKind, caller: str | None = None) -> Game:
    """Call against the standing bid, or doubt the pass just made. The caller is the player on turn unless named."""
    turn = game.bidding()
    name = game.player(caller or turn).name
    if why := call_refusal(game, kind, name):
        raise RefusedError.because(why)
    return replace(game, call=Call(kind, name))


def open_call(game: Game) -> tuple[Said, Call]:
    """The called bid and its call. A doubted pass has no such bid, so it is refused."""
    game.in_progress()
    if game.doubted:
        raise RefusedError("pass-doubted", name=game.doubted)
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


def check_partial_count(game: Game, count: int, unseen: int) -> None:
    """Refuse a count that the `unseen` dice could turn into another verdict."""
    if not 0 <= unseen <= game.dice_in_play - count:
        raise RefusedError("bad-unseen", count=count, unseen=unseen, in_play=game.dice_in_play)
    verdicts = (settle(game, possible)[1] for possible in range(count, count + unseen + 1))
    if len({(verdict.player, verdict.change) for verdict in verdicts}) > 1:
        raise RefusedError("unseen-could-matter", unseen=unseen)


def settle(game: Game, count: int) -> tuple[Game, Verdict]:
    """End the round with `count` matching dice."""
    said, call = open_call(game)
    if not 0 <= count <= game.dice_in_play:
        raise RefusedError("bad-count", in_play=game.dice_in_play)
    uncalled = replace(game, call=None)
    if call.kind == "dudo":
        after, verdict = lost(uncalled, call.caller if count >= said.bid.quantity else said.bidder)
    else:
        after, verdict = (gained if count == said.bid.quantity else lost)(uncalled, call.caller)
    return after, replace(verdict, bid=said.bid, bidder=said.bidder, call=call.kind, caller=call.caller, count=count)
