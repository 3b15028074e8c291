"""A referee with a hand-made camera."""

from tabletop.referee import moves
from tabletop.referee.events import fold
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Reading, Report
from tabletop.rules import FACES, Rules
from tabletop.vision.die import Die
from tests.rules.tables import bid, hands, worded


def readings(faces, owners=None):
    """From text such as "4 4 2/4 1", where 2/4 is a die that is probably a two but may be a four."""
    dice = []
    for number, die in enumerate(faces.split(), 1):
        likely, _, other = die.partition("/")
        chances = {int(likely): 0.75, int(other): 0.25} if other else {int(likely): 1.0}
        shown = Die(40.0 * number, 50.0, 30.0, tuple(chances.get(face, 0.0) for face in FACES))
        dice.append(Reading(number, shown, owners and owners[number - 1]))
    return tuple(dice)


class Bench:
    """A, B and C have two dice each. Everything that happens is checked to fold to the referee's own log."""

    def __init__(self, rules=None):
        self.events = []
        self.referee = Referee(name_evidence=lambda: f"picture-{len(self.events)}")
        self.do(moves.Start(("A", "B", "C"), rules or Rules(), (2, 2, 2)))

    def _took(self, events):
        self.events += events
        assert fold(self.events) == self.referee.log
        return events

    def do(self, *commands):
        for command in commands:
            events = self.referee.do(command)
            if isinstance(command, moves.Start):
                self.events = []
            self._took(events)

    def dudo(self, text="3x4"):
        """A bids and B calls."""
        self.do(moves.PlaceBid(bid(text)), moves.MakeCall("dudo"))
        return self

    def see(self, faces="", context=None, owners=None, waited=False, **report):
        report = {"waited": waited, "paused": waited, **report}
        return self._took(self.referee.see(Report(context or self.referee.context, readings(faces, owners), **report)))

    def hold(self, held):
        return self._took(self.referee.hold(held))

    def restart(self):
        self.referee = Referee(fold(self.events))

    @property
    def view(self):
        return self.referee.view()

    @property
    def hands(self):
        return hands(self.view.game)

    @property
    def question(self):
        return self.view.question and worded(self.view.question.note)
