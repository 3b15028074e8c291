"""What is said of the events between two snapshots."""

from dataclasses import replace

import pytest

from tabletop.referee import commands, moves
from tabletop.referee.undo import UndoingReferee
from tabletop.reveal.report import Doubt, Report, Unsettled
from tabletop.rules import PRESETS, Bid, Rules
from tabletop.session import Snapshot
from tabletop.session.happenings import Happenings
from tabletop.session.narration import narration
from tabletop.text import LANGUAGES, say
from tabletop.text.announce import where_it_stands
from tests.history.games import readings

START = moves.Start(("Ana", "Ben", "Cy"), dice=(2, 2, 3))
BID, DUDO = moves.PlaceBid(Bid(3, 5)), moves.MakeCall("dudo")
SHOWN = commands.Judge(readings({"Ana": [5, 2], "Ben": [1, 3], "Cy": [5, 4, 4]}))
OPENER = moves.ChangeRules((("direction", "opener"),))
CHILEAN = moves.Start(START.names, PRESETS["dudo"])
TALLY, WORKED_OUT = {"tally": SHOWN.readings}, {"unsettled": Unsettled(1, (), "Cy", -1)}
VERDICT = "Three fives. The bid holds. Ben loses a die. Palifico! Ben opens."


class Table:
    """Snapshots as a session makes them, with no disk. A dict among the commands is a report from the camera."""

    def __init__(self):
        self.referee, self._happenings = UndoingReferee(), Happenings()

    def after(self, *done):
        for command in done:
            if isinstance(command, dict):
                self.referee.see(Report(self.referee.context, **command))
            else:
                self.referee.do(command)
            self._happenings.follow(self.referee.log, self.referee.view().uncalled)
        return Snapshot(self.referee.view(), "game", happenings=self._happenings.recent)


def heard(earlier, then):
    table = Table()
    before, after = table.after(*earlier), table.after(*then)
    assert narration(after, after) == []
    notes = narration(before, after)
    return {language: " ".join(say(said, after.wording_in(language)) for said in notes) for language in LANGUAGES}


@pytest.mark.parametrize(
    ("earlier", "then", "words"),
    [
        ([], [START], "New game. Ana opens."),
        ([START, BID, DUDO], [commands.Undo()] * 2, "Took back Ana's 3×5. Ana opens."),
        ([START], [BID], "Ana: three fives."),
        ([START], [BID, moves.PlaceBid(Bid(2, 1))], "Ben: two ones."),
        ([START, BID], [commands.AmendBid(Bid(4, 5))], "Ana: four fives."),
        ([START, BID], [DUDO], "Ben calls dudo on Ana's three fives."),
        ([START, BID, DUDO], [SHOWN], f"Ben's dudo on Ana's three fives: {VERDICT}"),
        ([START], [BID, DUDO, SHOWN], f"Ben calls dudo on Ana's three fives. {VERDICT}"),
        ([START, BID], [commands.Undo()], "Took back Ana's 3×5. Ana opens."),
        ([START, BID], [moves.Reroll()], "Roll again. Ana opens."),
        ([START, BID], [moves.SetHand("Cy", 1)], "Cy has one die."),
        ([START, BID], [moves.Rename("Ana", "Anna")], "Ana is now Anna."),
        ([START], [moves.Reseat(("Ana", "Cy", "Ben"))], "The order is Ana, Cy and Ben."),
        ([START], [moves.Join("Di", 3, "Ana")], "Di joins."),
        ([START, BID], [moves.Leave("Cy")], "Cy leaves. Roll again. Ana opens."),
        ([START, moves.Leave("Cy")], [moves.Leave("Ana")], "Ana leaves. Ben wins!"),
        ([START, BID], [moves.ChangeRules((("calza", "off"),))], "The rules change next round."),
        ([START, BID, DUDO], [SHOWN, BID], f"Ben's dudo on Ana's three fives: {VERDICT} Ben: three fives."),
        ([START], [moves.ChangeRules((("calza", "off"),))], "The rules have changed."),
        ([START], [commands.Arrange((moves.ChangeRules((("calza", "off"),)),))], "The rules have changed."),
        (
            [START, commands.Arrange((moves.SetHand("Cy", 1),))],
            [commands.Arrange((moves.SetHand("Cy", 3),))],
            "Cy has three dice.",
        ),
        ([START, BID], [moves.EndNow()], "The game ends here. Cy wins!"),
        ([START], [moves.EndRound("Cy", -1)], "Cy loses a die. Cy opens."),
        (
            [START],
            [TALLY],
            "One one, one two, one three, two fours and two fives. "
            "With the ones: two twos, two threes, three fours, three fives and one six.",
        ),
        ([START, TALLY], [TALLY], ""),
        ([START, BID], [WORKED_OUT], "The camera saw that Cy lost a die. Cy opens."),
        (
            [START, BID],
            [{"unsettled": Unsettled(0, (), "Cy", -1)}],
            "The camera saw that Cy lost a die. Cy: three fives.",
        ),
        (
            [START, BID],
            [WORKED_OUT, BID, DUDO, moves.GiveCount(0)],
            "The camera saw that Cy lost a die. Ana calls dudo on Cy's three fives. "
            "No fives. The bid fails. Cy loses a die. Palifico! Cy opens.",
        ),
        ([START], [{"unsettled": Unsettled(0), "doubt": Doubt(1, "who-lost")}], "Who lost that round?"),
        ([CHILEAN, BID], [moves.Pass()], "Ben passes."),
        ([CHILEAN, BID, moves.Pass()], [DUDO], "Cy doubts Ben's pass. Does Ben hold a full house or five alike?"),
        (
            [CHILEAN, BID, moves.Pass(), DUDO],
            [commands.Deny()],
            "Ben's pass: The pass is false. Ben loses a die. Ben opens.",
        ),
    ],
)
def test_what_is_said(earlier, then, words):
    assert heard(earlier, then)["en"] == words


def test_spanish():
    assert heard([START, BID, DUDO], [SHOWN])["es"] == (
        "Dudo de Ben a tres cincos de Ana: Tres cincos. La apuesta se cumple. Ben pierde un dado. ¡Palifico! Abre Ben."
    )


@pytest.mark.parametrize(
    ("correction", "words"),
    [
        (commands.CorrectDie(1, 3), ""),
        (commands.CorrectDie(1, 5), "Corrected. Four fives. The verdict stands."),
        (commands.CorrectDie(0, 2), "Corrected. Two fives. The bid fails. Ana loses a die. Palifico! Ana opens."),
    ],
)
def test_after_a_corrected_die_only_the_change(correction, words):
    assert heard([START, BID, DUDO, SHOWN], [correction])["en"] == words


def test_a_verdict_judged_again_names_the_new_call():
    again = [commands.Undo(), commands.CorrectCall("calza", "Cy", Bid(3, 5))]
    assert heard([START, BID, DUDO, SHOWN], again)["en"] == (
        "Corrected. Cy calls calza on Ana's three fives. Calza is right. Cy gets a die back. Cy opens."
    )


def test_an_undone_verdict_reopens_the_call():
    words = heard([START, BID, DUDO, SHOWN], [commands.Undo()])["en"]
    assert words.startswith("Took back the verdict on Ben's dudo. Ben calls dudo on Ana's three fives.")


def test_a_question_is_asked():
    short = commands.Judge(SHOWN.readings[1:])
    assert heard([START, BID, DUDO], [short])["en"].startswith("Cy makes it 2. Ana: 1 of 2.")


def test_cup_by_cup():
    words = heard([replace(START, rules=PRESETS["basic"]), BID, DUDO], [SHOWN])["en"]
    assert "Ben makes it 0. Cy makes it 1. Ana makes it 2. Two fives. The bid fails." in words


def last(*done):
    return heard([START, *done[:-1]], done[-1:])["en"]


@pytest.mark.parametrize(
    ("done", "said"),
    [
        ([BID, DUDO, moves.GiveCount(0)], "No fives. The bid fails. Ana loses a die. Palifico! Ana opens."),
        ([BID, moves.MakeCall("calza", "Cy"), moves.GiveCount(0)], "Calza is wrong. Cy loses a die. Cy opens."),
        ([moves.SetHand("Ana", 1), BID, DUDO, moves.GiveCount(0)], "Ana loses a die. Ana is out. Ben opens."),
    ],
)
def test_a_verdict_ends_with_who_opens(done, said):
    assert last(*done).endswith(said)


@pytest.mark.parametrize(
    ("done", "said"),
    [
        ([BID, commands.CorrectCall("dudo", "Ana", Bid(5, 2))], "Ana calls dudo on Cy's five twos."),
        (
            [BID, moves.PlaceBid(Bid(4, 5)), DUDO, commands.CorrectCall("dudo", "Ben", Bid(3, 5))],
            "Ben calls dudo on Ana's three fives.",
        ),
        ([BID, DUDO, commands.Undo()], "Took back Ben's dudo on 3×5. Ana: three fives. Ben is on turn."),
        ([BID, DUDO, SHOWN, BID, commands.Undo()], "Took back Ben's 3×5. Palifico! Ben opens."),
        ([BID, DUDO, SHOWN, commands.CorrectDie(0, 2), commands.Undo()], f"Took back the corrected die. {VERDICT}"),
        ([BID, DUDO, SHOWN, commands.Undo(), commands.Redo()], f"Put back the verdict on Ben's dudo. {VERDICT}"),
        (
            [BID, DUDO, SHOWN, commands.Arrange((moves.Rename("Ben", "Bo"), moves.Rename("Ana", "Al")))],
            "Ana is now Al. Ben is now Bo.",
        ),
        ([OPENER, moves.SetDirection("right")], "This round runs to the right."),
    ],
)
def test_what_is_said_of_a_live_game(done, said):
    assert last(*done) == said


@pytest.mark.parametrize(
    ("done", "said"),
    [
        ([BID], "Seven dice in play. Ana: three fives. Ben is on turn."),
        ([BID, DUDO, SHOWN], f"Ben calls dudo on Ana's three fives. {VERDICT}"),
        ([BID, DUDO, SHOWN, BID], "Six dice in play. It is a palifico round. Ben: three fives. Cy is on turn."),
        ([OPENER, moves.SetDirection("right")], "Seven dice in play. This round runs to the right. Ana opens."),
    ],
)
def test_where_the_game_stands(done, said):
    assert " ".join(map(say, where_it_stands(Table().after(START, *done).view))) == said


def test_cup_by_cup_leaves_the_bidder_to_the_last_when_calza_comes_from_across_the_table():
    start = replace(START, rules=Rules(count_up="cup-by-cup"))
    said = heard([start, BID, moves.MakeCall("calza", "Cy")], [SHOWN])["en"]
    assert "Cy makes it 1. Ben makes it 2. Ana makes it 3." in said


def test_a_table_that_plays_dudo_hears_its_own_spanish():
    start = replace(CHILEAN, dice=(2, 2, 3))
    assert heard([start, BID, DUDO], [SHOWN])["es"] == (
        "Dudo de Ben a tres quinas de Ana: Tres quinas. La apuesta se cumple. Ben pierde un dado. ¡Obliga Ben!"
    )


@pytest.mark.parametrize(("quantity", "told"), [(2, "At least two fives."), (4, "At most three fives.")])
def test_a_hidden_die_makes_the_spoken_count_a_bound(quantity, told):
    assert told in last(moves.PlaceBid(Bid(quantity, 5)), DUDO, commands.Judge(SHOWN.readings[1:]))
