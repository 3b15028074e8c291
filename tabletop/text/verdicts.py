"""A verdict, or a tally with no call, as the sentences that announce it."""

from __future__ import annotations

from tabletop.referee.readings import spelt
from tabletop.referee.sight import Uncalled
from tabletop.referee.view import Ruling
from tabletop.rules import Bid, Game, Note, note


def open_call_note(game: Game) -> Note:
    """The call that is open in this game."""
    assert game.call
    if game.doubted:
        return note("said-doubt", caller=game.call.caller, name=game.doubted)
    assert game.standing
    said = game.standing
    return note("said-call", caller=game.call.caller, call=game.call.kind, bidder=said.bidder, bid=said.bid)


def call_note(ruling: Ruling) -> Note:
    if ruling.verdict.call:
        return open_call_note(ruling.before)
    return note("camera-followed-round" if ruling.by_camera else "no-call-logged")


def count_note(ruling: Ruling) -> Note:
    """Where dice were hidden or in doubt, the bound that decided it. For a doubted pass, the hand."""
    count, bid = ruling.verdict.count, ruling.verdict.bid
    if count is None or bid is None:
        return (
            note("count-hand", faces=spelt(ruling.dice)) if ruling.verdict.paso and ruling.dice else note("count-none")
        )
    if not ruling.unseen:
        return note("count-exactly", count=Bid(count, bid.face))
    if count >= bid.quantity:
        return note("count-at-least", count=Bid(count, bid.face))
    return note("count-at-most", count=Bid(count + ruling.unseen, bid.face))


def outcome_note(ruling: Ruling) -> Note:
    verdict = ruling.verdict
    if verdict.call is None:
        return call_note(ruling)
    if verdict.call == "calza":
        return note("calza-wrong" if verdict.change < 0 else "calza-right")
    held = verdict.player == verdict.caller
    return note("pass-holds" if held else "pass-fails") if verdict.paso else note("bid-holds" if held else "bid-fails")


def change_note(ruling: Ruling) -> Note:
    verdict = ruling.verdict
    if verdict.spare:
        return note("loses-a-spare" if verdict.change < 0 else "gains-a-spare", name=verdict.player)
    if verdict.change:
        return note("loses-a-die" if verdict.change < 0 else "gains-a-die", name=verdict.player)
    return note("keeps-full-hand", name=verdict.player, dice=ruling.before.player(verdict.player).dice)


def finding_notes(ruling: Ruling) -> list[Note]:
    """What was found, and who pays. A round with no call starts at that."""
    if ruling.verdict.call is None:
        return [change_note(ruling)]
    counted = [] if ruling.verdict.paso and not ruling.dice else [count_note(ruling)]
    return [*counted, outcome_note(ruling), change_note(ruling)]


def win_note(game: Game) -> Note:
    return note("share-the-win", names=game.leaders) if len(game.leaders) > 1 else note("wins", name=game.winner)


def sequel_notes(ruling: Ruling, game: Game) -> list[Note]:
    """What follows from a verdict in the game after it: a player out, a win, a palifico round."""
    verdict = ruling.verdict
    is_out = not verdict.spare and ruling.before.player(verdict.player).dice + verdict.change == 0
    notes = [note("is-out", name=verdict.player)] if is_out else []
    if game.winner:
        return [*notes, win_note(game)]
    return [*notes, note("palifico-round", name=game.opener)] if game.palifico else notes


def verdict_notes(ruling: Ruling, game: Game) -> list[Note]:
    return [*finding_notes(ruling), *sequel_notes(ruling, game)]


def tally_notes(uncalled: Uncalled) -> list[Note]:
    """The faces as they lie, and then with the wild ones if there are any."""
    plain = tuple(Bid(count, face) for face, count, _ in uncalled.rows if count)
    with_ones = tuple(Bid(count, face) for face, _, count in uncalled.rows if face != 1)
    wild = [note("tally-with-ones", counts=with_ones)] if uncalled.wild and uncalled.count(1) else []
    return [note("tally-plain", counts=plain), *wild]
