"""A verdict as the sentences that announce it."""

from __future__ import annotations

from tabletop.referee.view import Ruling
from tabletop.rules import Bid, Game, Note, note


def call_note(ruling: Ruling) -> Note:
    verdict = ruling.verdict
    return note("said-call", caller=verdict.caller, call=verdict.call, bidder=verdict.bidder, bid=verdict.bid)


def count_note(ruling: Ruling) -> Note:
    """Where dice went unseen, the bound that decided it."""
    count, bid = ruling.verdict.count, ruling.verdict.bid
    if not ruling.unseen:
        return note("count-exactly", count=Bid(count, bid.face))
    if count >= bid.quantity:
        return note("count-at-least", count=Bid(count, bid.face))
    return note("count-at-most", count=Bid(count + ruling.unseen, bid.face))


def outcome_note(ruling: Ruling) -> Note:
    verdict = ruling.verdict
    if verdict.call == "calza":
        return note("calza-wrong" if verdict.change < 0 else "calza-right")
    return note("bid-holds" if verdict.count >= verdict.bid.quantity else "bid-fails")


def change_note(ruling: Ruling) -> Note:
    key = {-1: "loses-a-die", 0: "keeps-five", 1: "gains-a-die"}[ruling.verdict.change]
    return note(key, name=ruling.verdict.player)


def sequel_notes(ruling: Ruling, game: Game) -> list[Note]:
    """What follows from a verdict in the game after it: a player out, a win, a palifico round."""
    player = ruling.before.player(ruling.verdict.player)
    notes = [] if player.dice + ruling.verdict.change else [note("is-out", name=player.name)]
    if game.winner:
        return [*notes, note("wins", name=game.winner)]
    return [*notes, note("palifico-round", name=game.opener)] if game.palifico else notes


def verdict_notes(ruling: Ruling, game: Game) -> list[Note]:
    return [count_note(ruling), outcome_note(ruling), change_note(ruling), *sequel_notes(ruling, game)]
