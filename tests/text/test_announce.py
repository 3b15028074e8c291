from dataclasses import replace

import pytest

from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.rules import PRESETS, Bid
from tabletop.text import LANGUAGES, say
from tabletop.text.announce import announcements
from tests.history.games import readings

START = moves.Start(("Ana", "Ben", "Cy"), dice=(2, 2, 3))
BID, DUDO = moves.PlaceBid(Bid(3, 5)), moves.MakeCall("dudo")
SHOWN = commands.Judge(readings({"Ana": [5, 2], "Ben": [1, 3], "Cy": [5, 4, 4]}))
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
    assert words.startswith("Taken back. Ben calls dudo on Ana's three fives. Did the bid hold?")


def test_a_question_is_asked():
    short = commands.Judge(SHOWN.readings[1:])
    assert heard([START, BID, DUDO], [short])["en"].startswith("Cy makes it 2. Ana: 1 of 2.")


def test_cup_by_cup():
    words = heard([replace(START, rules=PRESETS["basic"]), BID, DUDO], [SHOWN])["en"]
    assert "Ben makes it 0. Cy makes it 1. Ana makes it 2. Two fives. The bid fails." in words
