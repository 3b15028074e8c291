"""The dice of computer players, which join the others' once there is a call."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.referee.readings import Dice
from tabletop.reveal.report import Hands, Reading
from tabletop.rules import Game, RefusedError, Said, bidders
from tabletop.vision.die import Die, certainly

SecretHands = Callable[[Game], Mapping[str, Sequence[int]]]
"""The faces that each computer player holds in this roll."""

_FIRST_ID = -1000
"""Below those of the dice that players add."""


def at_the_table(game: Game) -> Hands:
    """The hands that lie under real cups."""
    return tuple((player.name, player.dice) for player in game.playing if not player.computer)


def shown_dice(game: Game, secret_hands: SecretHands) -> Dice:
    """None before a call, and after a doubted pass only the passer's."""
    if not game.call or not any(player.computer for player in game.playing):
        return ()
    faces = [(name, face) for name, hand in secret_hands(game).items() for face in hand]
    return tuple(
        Reading(_FIRST_ID - number, Die(-1, -1, 0, certainly(face)), name, source="computer")
        for number, (name, face) in enumerate(faces)
        if game.doubted in (None, name)
    )


def with_their_dice(command: Command, game: Game, dice: Dice) -> Command:
    """People count only the dice on the table, and the box adds these."""
    if not dice or game.doubted or not game.standing:
        return command
    if isinstance(command, moves.ShowFaces):
        return moves.ShowFaces((*command.faces, *(reading.die.face for reading in dice)))
    if not isinstance(command, moves.GiveCount):
        return command
    if not 0 <= command.count <= (in_view := game.dice_in_play - len(dice)):
        raise RefusedError("bad-count", in_play=in_view)
    matching = game.matching_faces(game.standing.bid.face)
    return replace(command, count=command.count + sum(reading.die.face in matching for reading in dice), dice=dice)


def _spoken_for(command: Command, game: Game) -> list[str | None]:
    """In whose names this command would log something new."""
    match command:
        case moves.PlaceBid(by=name) | moves.Pass(by=name) | moves.MakeCall(caller=name):
            return [name or game.turn]
        case commands.AmendBid() if game.standing:
            return [game.standing.bidder]
        case commands.CorrectCall(kind, caller, bid, bidder):
            bidder = game.player(bidder).name if bidder else next(iter(bidders(game, kind, caller)), None)
            called = game.call is not None and (game.call.kind, game.call.caller) == (kind, game.player(caller).name)
            return [None if called else caller, None if bidder and Said(bidder, bid) in game.bids else bidder]
        case _:
            return []


def check_by_a_person(command: Command, game: Game | None) -> None:
    """Nobody moves for a computer player."""
    if game and not game.winner and any(player.computer for player in game.players):
        for name in filter(None, _spoken_for(command, game)):
            if (player := game.player(name)).computer:
                raise RefusedError("computer-plays-itself", name=player.name)
