"""Short ways to write a position. Seats are A, B, C and so on; "4x5" is four fives."""

from dataclasses import replace

import pytest

from tabletop import rules
from tabletop.rules import Bid, RefusedError
from tabletop.text import LANGUAGES, say


def bid(text):
    return Bid(*map(int, text.split("x")))


def table(hands="5555", house="perudo", palifico=False):
    name, *settings = house.split()
    switched = rules.preset(name).switched(setting.split("=") for setting in settings)
    return replace(rules.new_game("ABCDEFGHIJK"[: len(hands)], switched, list(map(int, hands))), palifico=palifico)


def after_bids(game, bids):
    for text in bids.split():
        game = rules.place_bid(game, bid(text))
    return game


def called(game, bidder, text, kind="dudo", caller=None):
    return rules.make_call(rules.catch_up(game, bid(text), bidder), kind, caller)


def lifted(cups, bidder, text, kind="dudo", caller=None, **position):
    """The next game and the verdict, from cups such as "224 - 16" where a dash is a player who is out."""
    hands = [cup.strip("-") for cup in cups.split()]
    game = called(table([len(hand) for hand in hands], **position), bidder, text, kind, caller)
    return rules.settle(game, rules.count_faces(game, list(map(int, "".join(hands)))))


def hands(game):
    return "".join(str(player.dice) for player in game.players)


def worded(note):
    """In English, having checked that every language can word it."""
    assert all(say(note, language).strip() for language in LANGUAGES)
    return say(note)


def refusal(action, *arguments, **options):
    with pytest.raises(RefusedError) as refused:
        action(*arguments, **options)
    return worded(refused.value.why)
