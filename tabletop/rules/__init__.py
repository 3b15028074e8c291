"""Perudo as frozen values and pure functions. Each function returns the next Game or raises RefusedError."""

from tabletop.rules.bidding import catch_up, least_bid, legal_bids, place_bid, usual_bid
from tabletop.rules.calls import Verdict, count_faces, make_call, open_call, settle
from tabletop.rules.game import FACES, FULL_HAND, MOST_PLAYERS, Bid, Call, CallKind, Game, Player, Said
from tabletop.rules.house import PRESETS, SWITCHES, Rules, preset
from tabletop.rules.notes import Note, RefusedError, TabletopError, note
from tabletop.rules.seating import change_rules, join, leave, new_game, rename, reroll, reseat, set_hand

__all__ = [
    "FACES",
    "FULL_HAND",
    "MOST_PLAYERS",
    "PRESETS",
    "SWITCHES",
    "Bid",
    "Call",
    "CallKind",
    "Game",
    "Note",
    "Player",
    "RefusedError",
    "Rules",
    "Said",
    "TabletopError",
    "Verdict",
    "catch_up",
    "change_rules",
    "count_faces",
    "join",
    "least_bid",
    "leave",
    "legal_bids",
    "make_call",
    "new_game",
    "note",
    "open_call",
    "place_bid",
    "preset",
    "rename",
    "reroll",
    "reseat",
    "set_hand",
    "settle",
    "usual_bid",
]
