import pytest

from tabletop.bots.lesson import Lesson
from tabletop.bots.practice import YOU
from tabletop.rules import PRESETS, SWITCHES, Bid, Rules
from tests.rules.tables import refusal, worded

ONE_SWITCH = [
    PRESETS[base].switched([(switch, value)])
    for base in ("perudo", "dudo")
    for switch, values in SWITCHES.items()
    for value in values
]


def followed(house):
    """All that the coach says to somebody who does as told, and the verdicts."""
    lesson, said, verdicts = Lesson(house), [], []
    while True:
        said += map(worded, lesson.advice)
        verdicts += [lesson.shown.verdict] if lesson.shown else []
        if lesson.over:
            assert (lesson.game.winner, lesson.number) == (YOU, len(lesson.scenes))
            return " ".join(said).lower(), verdicts
        lesson.play(lesson.cue.choice) if lesson.cue else lesson.go_on()


def test_under_any_rules_every_round_goes_the_learners_way():
    for house in {*PRESETS.values(), *ONE_SWITCH}:
        for verdict in followed(house)[1]:
            assert (verdict.player == YOU, verdict.change) == ((True, 1) if verdict.call == "calza" else (False, -1))


@pytest.mark.parametrize(
    ("preset", "taught"),
    [("perudo", "wild calza palifico"), ("classic", ""), ("dudo", "wild calza palifico paso spare")],
)
def test_it_teaches_the_tables_rules_and_no_others(preset, taught):
    said, _ = followed(PRESETS[preset])
    assert [word for word in ("wild", "calza", "palifico", "paso", "spare") if word in said] == taught.split()


def test_another_move_is_answered_with_the_rule_or_the_cue():
    lesson = Lesson(Rules())
    assert refusal(lesson.play, "dudo") == "Dudo needs a bid first."
    assert refusal(lesson.play, Bid(2, 5)) == "For this lesson, bid one two."
    lesson.play(Bid(1, 2))
    assert refusal(lesson.play, "calza") == "It is not your turn."
