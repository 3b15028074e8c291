"""Which bids may follow which."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.rules.game import FACES, Bid, Game, Said
from tabletop.rules.notes import Note, RefusedError, note

_BIDS_REMEMBERED = 30
"""Raises run out but catching up never does, so it forgets the round's bids before these."""


def _opening_on_ones_barred(game: Game) -> Note | None:
    if game.rules.open_on_ones == "last-die":
        return note("ones-need-last-die") if game.player(game.in_progress()).dice > 1 else None
    return None if game.rules.open_on_ones else note("no-opening-on-ones")


def _face_barred(game: Game, face: int) -> Note | None:
    """Why the player on turn may not name this face at any quantity."""
    if game.standing is None:
        return _opening_on_ones_barred(game) if face == 1 and not game.palifico else None
    standing = game.standing.bid.face
    if game.palifico and face != standing:
        locked = game.rules.palifico_lock == "everyone" or game.player(game.in_progress()).dice > 1
        if locked:
            return note("face-locked", face=standing)
    exempt = game.ones_are_wild and face == 1
    return note("no-lower-face") if face < standing and not game.rules.lower_face and not exempt else None


def _least_quantity(game: Game, face: int) -> int:
    if game.standing is None:
        return 1
    standing = game.standing.bid
    if game.ones_are_wild and face == 1 and standing.face != 1:
        return standing.quantity // 2 + 1 if game.rules.to_ones == "over-half" else math.ceil(standing.quantity / 2)
    if game.ones_are_wild and face != 1 and standing.face == 1:
        return 2 * standing.quantity + 1
    return standing.quantity + (face <= standing.face)


def outbids(game: Game, bid: Bid) -> bool:
    """Whether it is higher than the standing bid, whoever's turn it is and whichever faces they may name."""
    return bid.quantity >= _least_quantity(game, bid.face)


def least_bid(game: Game, face: int) -> Bid | None:
    """The least legal bid on a face. Every higher quantity up to the dice in play is legal too."""
    quantity = _least_quantity(game, face)
    return None if _face_barred(game, face) or quantity > game.dice_in_play else Bid(quantity, face)


def legal_bids(game: Game) -> list[Bid]:
    if game.turn is None or game.call:
        return []
    least = filter(None, (least_bid(game, face) for face in FACES))
    return [Bid(quantity, bid.face) for bid in least for quantity in range(bid.quantity, game.dice_in_play + 1)]


def usual_bid(game: Game, face: int) -> Bid:
    """What naming only a face means: the least raise, or for an opening a modest share of the table."""
    if game.standing:
        return Bid(_least_quantity(game, face), face)
    return Bid(math.ceil(game.dice_in_play / (4 if game.ones_are_wild and face != 1 else 8)), face)


def _impossible(game: Game, bid: Bid) -> Note | None:
    if bid.face not in FACES:
        return note("no-such-face", face=bid.face)
    return None if 1 <= bid.quantity <= game.dice_in_play else note("bad-quantity", in_play=game.dice_in_play)


def _advice(game: Game, face: int) -> Note:
    if face in FACES and (least := least_bid(game, face)):
        return note("least-bid", bid=least)
    others = legal_bids(game)
    return note("other-bid", bid=min(others, key=lambda bid: bid.quantity)) if others else note("only-a-call")


def _logged(game: Game, bidder: str, bid: Bid) -> Game:
    return replace(game, bids=(*game.bids, Said(bidder, bid)), turn=game.after(bidder), passer=None)


def place_bid(game: Game, bid: Bid) -> Game:
    """The player on turn bids."""
    bidder = game.bidding()
    fault = _impossible(game, bid) or _face_barred(game, bid.face)
    if not fault and game.standing and not outbids(game, bid):
        fault = note("too-low", bid=bid, standing=game.standing.bid)
    if fault:
        raise RefusedError("illegal-bid", fault=fault, advice=_advice(game, bid.face))
    return _logged(game, bidder, bid)


def catch_up(game: Game, bid: Bid, bidder: str) -> Game:
    """Log the last of some unlogged bids. What came between is unknown, so it need only be possible."""
    game.bidding()
    name = game.acting(bidder).name
    if fault := _impossible(game, bid):
        raise RefusedError("impossible-bid", fault=fault)
    return _logged(replace(game, bids=game.bids[-_BIDS_REMEMBERED:]), name, bid)
