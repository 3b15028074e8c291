"""Live games set up from a record's statements, and compared by their exported records."""

from tabletop.record.export import export_record
from tabletop.record.grammar import parse_statement
from tabletop.referee.commands import Arrange
from tabletop.referee.events import fold
from tabletop.referee.undo import UndoingReferee
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Report
from tests.referee.bench import readings
from tests.rules.tables import worded

FOUR = "players Ana, Ben, Cy, Dee; dice 2 2 2 2"


def replayed(statements):
    """The log of statements that are separated by semicolons."""
    result = Replayer().replay(statements.replace(";", "\n"))
    assert result.error is None, worded(result.error)
    return result.log


def arrange(statements):
    return Arrange(tuple(map(parse_statement, statements.split(";"))))


class Live:
    """Whatever is done is checked to fold to the referee's own log."""

    def __init__(self, statements="", heading=FOUR):
        self.heading, log = heading, replayed(f"{heading};{statements}")
        self.referee, self.events = UndoingReferee(), []
        self.do(*(step.move for step in log.steps))

    def _took(self, events):
        self.events += events
        assert fold(self.events) == self.referee.log

    def do(self, *commands):
        """Text is a record's statements."""
        for command in commands:
            for each in map(parse_statement, command.split(";")) if isinstance(command, str) else [command]:
                self._took(self.referee.do(each))
        return self

    def see(self, faces, owners=None, **report):
        self._took(
            self.referee.see(Report(self.referee.context, readings(faces, owners), waited=True, paused=True, **report))
        )
        return self

    def report(self, **report):
        self._took(self.referee.see(Report(self.referee.context, **report)))
        return self

    def restart(self):
        self.referee = UndoingReferee(fold(self.events))
        return self

    @property
    def view(self):
        return self.referee.view()

    @property
    def question(self):
        return self.view.question and worded(self.view.question.note)

    @property
    def record(self):
        return export_record(self.referee.log)

    def assert_is(self, statements, heading=None):
        """The game is the one that these statements give, in its position, its verdicts and its export."""
        clean, log = replayed(f"{heading or self.heading};{statements}"), self.referee.log
        assert self.record.replace("  # as the camera saw", "") == export_record(clean)
        assert log.game == clean.game
        assert [(s.verdict, s.game) for s in log.verdicts] == [(s.verdict, s.game) for s in clean.verdicts]
