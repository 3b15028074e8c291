"""Taking a photograph's dice into the open call, so that none that are known are lost by it."""

from __future__ import annotations

from dataclasses import replace

from tabletop.referee import known_dice, moves
from tabletop.referee.computers import at_the_table
from tabletop.referee.count import Count, weigh
from tabletop.referee.events import Log
from tabletop.referee.open_call import claim_of
from tabletop.referee.readings import Dice, present
from tabletop.rules import Game, RefusedError


def _owner(game: Game, named: str | None) -> str | None:
    player = game.acting(name) if (name := named or game.doubted) else None
    if player and player.computer:
        raise RefusedError("computer-die", name=player.name)
    if player and game.doubted not in (None, player.name):
        raise RefusedError("pass-doubted", name=game.doubted)
    return player.name if player else None


def _check_whole_table(log: Log, dice: Dice, known: Dice) -> None:
    """It would replace the photographs so far, so it must settle the call or show more than a part of the table."""
    held = [dice for _, dice in at_the_table(log.game)]
    shown, before = sum(map(present, dice)), sum(present(r) and r.source != "computer" for r in known)
    one_hand, fewer = shown <= max(held, default=0) and shown < sum(held), shown < before
    loses_dice = (one_hand or fewer) if known_dice.photos_of_hands(log) else (one_hand and fewer)
    theirs = tuple(reading for reading in known if reading.source == "computer")
    if known_dice.photographed(log) and loses_dice and not isinstance(weigh(dice + theirs, claim_of(log.game)), Count):
        raise RefusedError("photo-of-a-part", shown=shown, in_play=sum(held))


def photo(log: Log, readings: Dice, owner: str | None, known: Dice) -> moves.Unsettled:
    """Its dice are numbered on from the earlier photographs', so that no correction lands on another die."""
    owner = _owner(log.game, owner)
    if not any(reading.die.probable for reading in readings):
        raise RefusedError("photo-no-dice")
    last = max((reading.id for move in known_dice.photos(log) for reading in move.dice), default=0)
    dice = tuple(replace(r, id=last + r.id, owner=owner or r.owner, source="photo") for r in readings)
    if owner is None:
        _check_whole_table(log, dice, known)
    return moves.Unsettled(dice, owner)
