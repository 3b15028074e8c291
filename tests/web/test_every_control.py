"""Every control of the live page is tapped twice, on each of two pages, and no round ends by it."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from tabletop.referee import commands, moves
from tabletop.rules import PRESETS, Bid, Rules
from tabletop.session.snapshot import Preferences
from tests.web.props import NAMES, Fittings, called, lying, report, show
from tests.web.scenes import HASTY_MS, SIZE, asking_two_faces, bidding

FINGER = Path(__file__).with_name("finger.js").read_text()
FACES = {"one", "two", "three", "four", "five", "six"}
LOSSES = {f"{name} lost" for name in NAMES}


def opening(session):
    bidding(session)
    session.do(moves.Start(NAMES[:2], Rules().switched([("direction", "opener")])))


def calls_only(session):
    bidding(session)
    session.prefer(calls_only=True)


def live_view_asked(session):
    bidding(session)
    session.ask_live_view()


def live_view_open(session):
    live_view_asked(session)
    session.allow_live_view()


def from_another_day(session):
    bidding(session)
    session._current_game._left_at = 0
    session.tick()


def counting(session):
    called(session)
    session.do(moves.GiveCount(3))
    session.do(commands.Undo())  # so that Redo would rule


def asking_yes_or_no(session):
    called(session, dice=(1, 1, 1), quantity=2)
    show(session, [5, 5, 2])
    for command in (commands.Undo(), commands.Undo(), moves.MakeCall("dudo")):
        session.do(command)


def a_die_short(session):
    called(session, names=NAMES[:2], dice=(1, 2), quantity=2)
    show(session, [5, 2], owners=NAMES[:2])


def ruled(session):
    called(session, names=NAMES[:2], dice=(1, 2), quantity=1)
    show(session, [5, 2, 3], owners=("Ana", "Ben", "Ben"))


def ruled_on_heaps(session):
    called(session, names=NAMES[:2], dice=(1, 1), quantity=1)
    show(session, [5, 5], apart=45)  # so that there is a magnifier


def won(session):
    session.do(moves.Start(("Ana", "Player 2"), dice=(1, 1)))
    for move in (moves.PlaceBid(Bid(1, 5)), moves.MakeCall("dudo"), moves.GiveCount(1)):
        session.do(move)


def uncalled(session):
    bidding(session)
    report(session, tally=lying([5, 5, 1, 2, 3, 5]), uncalled=True)


def passed(session):
    bidding(session)
    session.do(moves.Start(NAMES, PRESETS["dudo"]))
    session.prefer(calls_only=True)


def pass_doubted(session):
    passed(session)
    session.do(moves.Pass("Ben"))
    session.do(moves.MakeCall("dudo"))


class Sweep(NamedTuple):
    scene: object
    within: str
    """A part of the page, or the title of a sheet."""
    opening: tuple = ()
    """The keys that are tapped on purpose beforehand."""
    ending: set = frozenset()
    """The controls that are there to end the round or to reopen it, once that choice has been made."""


SWEEPS = [
    Sweep(lambda _: None, "#stage"),
    Sweep(bidding, "#tools"),
    Sweep(bidding, "#controls", ("face-6",)),
    Sweep(opening, "#tools [data-scope]"),
    Sweep(opening, "#controls .links"),
    Sweep(calls_only, "#controls"),
    Sweep(live_view_asked, "#notices"),
    Sweep(live_view_open, "#notices"),
    Sweep(from_another_day, "#notices"),
    Sweep(counting, "#tools [data-scope]"),
    Sweep(counting, "#controls"),
    Sweep(counting, "#controls .acts > .row", ("The count 1",), {"Give the count"}),
    Sweep(asking_two_faces, "#controls .question", ("face-4",)),
    Sweep(asking_yes_or_no, "#controls .question"),
    Sweep(asking_yes_or_no, "#controls .question", ("Yes",), {"Confirm"}),
    Sweep(a_die_short, "#controls .question"),
    Sweep(a_die_short, "#stage"),
    Sweep(ruled, "#hands"),
    Sweep(ruled_on_heaps, "#reveal"),
    Sweep(won, "#controls", (), {"Rematch"}),
    Sweep(uncalled, "#asking", (), LOSSES),
    Sweep(pass_doubted, "#controls"),
    Sweep(bidding, "Who lost that round?", ("page-say-who-lost",), LOSSES),
    Sweep(passed, "Who passed?", ("paso",)),
    Sweep(bidding, "End the game now", ("page-menu", "page-end-now"), {"End the game now"}),
    Sweep(bidding, "Who calls dudo?", ("dudo",)),
    Sweep(bidding, "Who calls calza?", ("calza",)),
    Sweep(bidding, "Ana's bid", ("page-amend",)),
    Sweep(bidding, "Catch up on bids", ("page-catch-up", "face-6", "Quantity 1")),
    Sweep(counting, "What was called?", ("correct",)),
    Sweep(counting, "Redo", ("redo",), {"Redo"}),
    Sweep(opening, "Undo", ("undo",), {"Undo"}),
    Sweep(ruled, "What does this die show?", ("die-1",), {"Not a die in play"}),
    Sweep(a_die_short, "Add a missed die", ("add",), FACES),
    Sweep(bidding, "Menu", ("page-menu",)),
    Sweep(opening, "New game", ("page-menu", "page-new-game"), {"Start the game"}),
    Sweep(opening, "Players", ("page-menu", "page-players")),
    Sweep(bidding, "Rules", ("page-menu", "page-rules")),
    Sweep(bidding, "Reroll the round", ("page-menu", "page-reroll"), {"Reroll the round"}),
    Sweep(bidding, "Forget the dice", ("page-menu", "page-dice-sets", "page-forget-dice")),
    Sweep(bidding, "Your dice", ("page-menu", "page-dice-sets")),
    Sweep(bidding, "Power off", ("page-menu", "page-power-off")),
    Sweep(bidding, "Invite a player", ("page-menu", "page-invite")),
    Sweep(bidding, "TV and stream", ("page-menu", "page-screens")),
    Sweep(bidding, "Set up the camera", ("page-menu", "page-calibrate")),
    Sweep(live_view_asked, "Set up the camera", ("page-menu", "page-calibrate")),
    Sweep(live_view_open, "Set up the camera", ("page-menu", "page-calibrate")),
]
SHARES = 4
"""As one test, the sweeps would keep one worker busy long after the others had finished."""
SAME_SHEETS = {"Add a die to Ben's hand": "Add a missed die"}


@pytest.fixture
def fittings(session, places):
    fittings = Fittings(session, places)
    fittings.panel.real = False  # so that the page offers to draw it, and to allow the live view
    return fittings


@pytest.mark.parametrize("share", range(SHARES))
def test_no_round_ends_by_it(served, visit, session, share):
    pages = [visit(served, SIZE, FINGER) for _ in range(2)]

    def finger(page, action, *arguments):
        """Once the page shows the game as it is."""
        script = "([revision, action, rest]) => finger.waitFor(revision).then(() => finger[action](...rest))"
        return page.evaluate(script, [session.snapshot.view.revision, action, arguments])

    def this_round():
        game = session.snapshot.view.game
        return session.snapshot.game_id, game and (game.roll, game.ended)

    def tap_twice(page):
        taps = finger(page, "tapTwice", HASTY_MS)
        after_first = this_round()
        second = taps["second"] if "second" in taps else finger(page, "tapAgain", HASTY_MS)
        assert not (taps["first"] and second) or second["repeats"], (sweep, taps, second)
        assert this_round() == after_first, (sweep, taps, second)
        return taps

    for sweep in SWEEPS[share::SHARES]:
        within = sweep.within if sweep.within.startswith("#") else "dialog"
        ended, set_up = set(), None
        for index in count():
            if within != "dialog" or session.snapshot != set_up:  # a sheet starts afresh, but a card keeps its draft
                session.prefer(**vars(Preferences()))
                sweep.scene(session)
                set_up = session.snapshot
            before = this_round()
            if not all(finger(page, "aim", sweep.opening, within, index) for page in pages):
                break
            taps = tap_twice(pages[0])
            assert taps["first"], (sweep, index)
            assert SAME_SHEETS.get(taps["sheet"], taps["sheet"]) in {None, *(swept.within for swept in SWEEPS)}
            if (after := this_round()) != before:
                ended.add(taps["first"]["name"])
            # The second page's user aimed at the same control, and taps whatever is there a second later.
            tap_twice(pages[1])
            assert this_round() == after, (sweep, taps)
        assert (index > 0, ended) == (True, sweep.ending), sweep
