"""Moments of a game at which a stray tap could do harm."""

from tabletop.referee import moves
from tabletop.rules import Bid
from tests.web.props import NAMES, called, show

SIZE = {"width": 390, "height": 720}
HASTY_MS = 150


def bidding(session):
    session.do(moves.Start(NAMES, dice=(2, 2, 2)))
    session.do(moves.PlaceBid(Bid(3, 5)))


def asking_two_faces(session):
    called(session, dice=(1, 1, 1), quantity=2)
    show(session, [5, (4, 5), (4, 5)])
