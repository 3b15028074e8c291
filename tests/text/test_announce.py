from dataclasses import replace

import pytest

from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.referee.undo import UndoingReferee
from tabletop.rules import PRESETS, Bid, Rules
from tabletop.text import LANGUAGES, say
from tabletop.text.announce import announcements, where_it_stands
from tests.history.games import readings

START = moves.Start(("Ana", "Ben", "Cy"), dice=(2, 2, 3))
BID, DUDO = moves.PlaceBid(Bid(3, 5)), moves.MakeCall("dudo")
SHOWN = commands.Judge(readings({"Ana": [5, 2], "Ben": [1, 3], "Cy": [5, 4, 4]}))
OPENER = moves.ChangeRules((("direction", "opener"),))
VERDICT = "Three fives. The bid holds. Ben loses a die. Palifico! Ben opens."


def heard(earlier, then):
    referee = Referee()
    for command in earlier:
        referee.do(command)
    before = referee.view()
    for command in then:
        referee.do(command)
    notes = announcements(before, referee.view())
    assert announcements(referee.view(), referee.view()) == []
    return {language: " ".join(say(said, language) for said in notes) for language in LANGUAGES}


@pytest.mark.parametrize(
    ("earlier", "then", "words"),
    [
        ([], [START], "New game. Ana opens."),
        ([START, BID, DUDO], [commands.Undo()] * 2, "Taken back. Ana opens."),
        ([START], [BID], "Ana: three fives."),
        ([START], [BID, moves.PlaceBid(Bid(2, 1))], "Ben: two ones."),
        ([START, BID], [commands.AmendBid(Bid(4, 5))], "Ana: four fives."),
        ([START, BID], [DUDO], "Ben calls dudo on Ana's three fives."),
        ([START, BID, DUDO], [SHOWN], f"Ben's dudo on Ana's three fives: {VERDICT}"),
        ([START], [BID, DUDO, SHOWN], f"Ben calls dudo on Ana's three fives. {VERDICT}"),
        ([START, BID], [commands.Undo()], "Taken back. Ana opens."),
        ([START, BID, DUDO], [commands.Undo()], "Taken back. Ana: three fives. Ben is on turn."),
        ([START, BID, DUDO, SHOWN, BID], [commands.Undo()], "Taken back. Palifico! Ben opens."),
        ([START, BID], [moves.Reroll()], "Roll again. Ana opens."),
        ([START, BID], [moves.SetHand("Cy", 1)], "Cy has one die."),
        ([START, BID], [moves.Rename("Ana", "Anna")], "Ana is now Anna."),
        ([START], [moves.Reseat(("Ana", "Cy", "Ben"))], "The order is Ana, Cy and Ben."),
        ([START], [moves.Join("Di", 3, "Ana")], "Di joins."),
        ([START, BID], [moves.Leave("Cy")], "Cy leaves. Roll again. Ana opens."),
        ([START, moves.Leave("Cy")], [moves.Leave("Ana")], "Ana leaves. Ben wins!"),
        ([START, BID], [moves.ChangeRules((("calza", "off"),))], "The rules change next round."),
        ([START, BID, DUDO], [SHOWN, BID], "Ben has one die. Ben: three fives."),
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
    assert words.startswith("Taken back. Ben calls dudo on Ana's three fives. How many match?")


def test_a_question_is_asked():
    short = commands.Judge(SHOWN.readings[1:])
    assert heard([START, BID, DUDO], [short])["en"].startswith("Cy makes it 2. Ana: 1 of 2.")


def test_cup_by_cup():
    words = heard([replace(START, rules=PRESETS["basic"]), BID, DUDO], [SHOWN])["en"]
    assert "Ben makes it 0. Cy makes it 1. Ana makes it 2. Two fives. The bid fails." in words


def live(*done):
    referee = UndoingReferee()
    views = [(referee.do(command), referee.view())[1] for command in done]
    return views[-2:]


def words(notes):
    return " ".join(map(say, notes))


@pytest.mark.parametrize(
    ("done", "said"),
    [
        ([BID, DUDO, moves.GiveCount(0)], "No fives. The bid fails. Ana loses a die. Palifico! Ana opens."),
        ([BID, moves.MakeCall("calza", "Cy"), moves.GiveCount(0)], "Calza is wrong. Cy loses a die. Cy opens."),
        ([moves.SetHand("Ana", 1), BID, DUDO, moves.GiveCount(0)], "Ana loses a die. Ana is out. Ben opens."),
    ],
)
def test_a_verdict_ends_with_who_opens(done, said):
    assert words(announcements(*live(START, *done))).endswith(said)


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
    assert words(announcements(*live(START, *done))) == said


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
    assert words(where_it_stands(live(START, *done)[-1])) == said


def test_cup_by_cup_leaves_the_bidder_to_the_last_when_calza_comes_from_across_the_table():
    start = replace(START, rules=Rules(count_up="cup-by-cup"))
    said = heard([start, BID, moves.MakeCall("calza", "Cy")], [SHOWN])["en"]
    assert "Cy makes it 1. Ben makes it 2. Ana makes it 3." in said
