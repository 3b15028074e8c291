"""Rounds with no call, passes and ended games in a record, and a film's answers with a camera made by hand."""

from dataclasses import replace

import pytest

from tabletop.record.filming import answer_statement, computers_statements, film_statement, filmed_statements
from tabletop.record.grammar import parse_statement
from tabletop.record.statements import Film
from tabletop.referee import commands
from tabletop.replay.output import facts, story
from tabletop.replay.replayer import Replayer
from tabletop.reveal.layout import Layout
from tabletop.reveal.report import Answer, Doubt, Report, Unsettled
from tests.referee.bench import readings
from tests.referee.records import Live
from tests.rules.tables import refusal

THREE = "players Ana, Ben, Cy; dice 2 2 2"


def replay(statements, replayer=None):
    return facts("", (replayer or Replayer()).replay(statements.replace(";", "\n")))


def test_a_round_with_no_call():
    got = replay(f"{THREE}; bid 2x4; lost Cy; gained Ben; lost Ana; undo")
    assert (got["dice"], got["turn"], got["error"], got["reveals"]) == ([2, 3, 1], "Ben", None, [])
    assert got["rounds"][1] == {
        **dict.fromkeys(("bid", "bidder", "call", "caller", "count", "decided_s", "camera", "asked_s")),
        "palifico": True,
        "unseen": 0,
        "player": "Ben",
        "change": 1,
    }


@pytest.mark.parametrize(
    ("typed", "stands"),
    [
        ("bid 2x4; dudo; count 0; direction right; undo", "bid 2x4; dudo"),
        ("lost Cy; direction right; direction left; undo; bid 2x4", "bid 2x4"),
        ("reroll; direction right; undo; bid 2x4", "bid 2x4"),
        ("direction right; lost Cy; direction left; undo; bid 2x4", "direction right; bid 2x4"),
        ("direction right; bid 3x4; undo; bid 2x4", "direction right; bid 2x4"),
        ("set Ben 3; set Cy 3; direction right; undo; undo; bid 2x4", "direction right; bid 2x4"),
        ("change direction=left; change direction=opener; direction right; undo; bid 2x4", "bid 2x4"),
    ],
)
def test_undo_passes_over_a_direction_which_stays_with_its_round(typed, stands):
    got = replay(f"{THREE}; rules dudo; {typed}")
    assert got["error"] is None
    assert got == replay(f"{THREE}; rules dudo; {stands}")


def test_a_direction_alone_is_nothing_to_undo():
    error = replay(f"{THREE}; rules dudo; direction right; undo")["error"]
    assert error["line"] == 5
    assert "nothing to undo" in error["message"]


def test_a_game_of_dudo():
    record = "players Ana, Ben, Cy; rules dudo; bid 3x4; calza Cy; count 3; bid 2x2; paso; dudo; reveal 2 2 3 3 3"
    got = replay(record)
    assert (got["dice"], got["spares"], got["rounds"][0]["change"]) == ([5, 4, 5], [0, 0, 1], 1)
    passed = got["rounds"][1]
    assert [passed[key] for key in ("paso", "bidder", "caller", "bid", "count")] == [True, "Ana", "Ben", None, None]
    assert list(story(Replayer().replay(record.replace(";", "\n"))))[1:3] == [
        "  2. Ben doubts Ana's pass. The pass is true. Ben loses a die.",
        "Dice: Ana 5, Ben 4, Cy 5+1.",
    ]


def test_a_game_that_is_ended_is_placed_by_the_dice_held():
    got = replay("players Ana, Ben, Cy; dice 2 1 3; bid 2x4; end")
    assert (got["winner"], got["placings"], got["turn"], got["rounds"]) == ("Cy", ["Cy", "Ana", "Ben"], None, [])


def test_a_short_game_and_its_computers_are_exported_as_they_began():
    live = Live(
        "join Dee 2 after Ana computer=beginner", "players Ana, Ben; rules perudo start-dice=3; computers ben Expert"
    )
    assert live.record.splitlines()[1:] == [
        *("rules perudo start-dice=3", "computers Ben expert", "starter Ana", ""),
        "join Dee 2 after Ana computer=beginner",
    ]


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        ("bid 2x4; dudo; lost Cy", "has been called"),
        ("set Cy 0; gained Cy", "Cy is out"),
        ("lost", 'like "lost Cy"'),
        ("lost Cy; dice 1 1 1", "only one"),
        ("lost Cy; starter Ben", "belongs before the first bid"),
        ("bid 2x4; paso", "no paso"),
        ("bid 2x4; dudo; paso true", "Nobody has doubted"),
        ("computers Cy genius", "genius"),
        ("holds Cy 1 2", "not Cy's hand"),
        ("yes", "nothing to confirm"),
        ("end; lost Cy", "game is over"),
        ("film f.mp4 play-area=0.5,0,0.2,1", "left,top,right,bottom"),
    ],
)
def test_what_cannot_be(statements, cause):
    assert cause in replay(f"{THREE}; {statements}")["error"]["message"]


class ScriptedFilm:
    """A frame each second for twenty seconds. `camera` makes the fields of its report from the time and the context."""

    def __init__(self, camera):
        self.camera, self.time = camera, 0

    def film(self, *_):
        return self

    def look_once(self, referee, until):
        if self.time + 1 >= min(until, 20):
            return None
        self.time += 1
        referee.see(Report(referee.context, **self.camera(self.time, referee.context)))
        return self.time


def filmed(statements, camera, heading=THREE):
    replayer = Replayer()
    replayer._footage = ScriptedFilm(camera)
    got = replay(f"{heading}; film f.mp4; {statements}", replayer)
    assert got["error"] is None
    return got


def unlogged_first_round(known_at):
    def camera(time, context):
        if context.roll[1] > 1:
            return {"readings": readings("4 4 4 2 3")} if context.called else {}
        if time < 4:
            return {"tally": readings("1 2 3 4 5 6")} if time > 1 else {}
        return {"unsettled": Unsettled(0, (), *(("Cy", -1) if time >= known_at else ())), "waited": time > 8}

    return camera


def test_a_round_that_only_the_film_shows_is_in_its_place():
    got = filmed("at 5.5 bid 2x4; at 6.5 dudo; at 15 recount 3", unlogged_first_round(10))
    missed, called = got["rounds"]
    assert (missed["player"], missed["asked_s"], got["reveals"]) == (
        "Cy",
        None,
        [{"at_s": 2, "faces": [1, 2, 3, 4, 5, 6]}],
    )
    assert (called["bidder"], called["player"], called["camera"]["decided_s"], called["asked_s"]) == (
        "Cy",
        "Ana",
        11,
        9,
    )


def test_the_film_is_watched_to_its_end():
    assert filmed("", unlogged_first_round(18))["dice"] == [2, 2, 1]


def test_a_recount_settles_the_call_though_the_last_loser_is_unknown():
    got = filmed("at 5.5 bid 2x4 by Ben; at 6.5 dudo; at 9 recount 1 unseen=0", unlogged_first_round(99))
    assert [(each["player"], each["camera"]) for each in got["rounds"]] == [("Ben", None)]


def test_undo_takes_back_the_round_that_the_camera_put_in():
    got = filmed("at 5.5 bid 2x4; at 12 undo", unlogged_first_round(10))
    assert (got["rounds"], got["bid"], got["question"]) == ([], [2, 4], "One round was not logged. Who lost it?")


def test_a_recount_keeps_its_bound():
    got = filmed("at 1 bid 4x4; at 2 dudo; at 3 recount 1 unseen=1", lambda *_: {})
    assert (got["rounds"][0]["count"], got["rounds"][0]["unseen"]) == (1, 1)


def test_answers_reach_the_camera_and_those_that_it_never_asked_for_are_passed_over():
    heard = set()

    def camera(time, context):
        heard.update(context.answers)
        return {"doubt": Doubt(1, "whose-hand", readings("2 3"))} if 2 < time < 5 else {}

    filmed(f"at 1.5 yes; at 1.5 hand Cy; at 3.5 {answer_statement(commands.NameHand('Ben'))}", camera)
    assert heard == {Answer(1, "Ben")}


STRAY = (*readings("4 4 2 3 5 4")[:5], replace(readings("4 4 2 3 5 4")[5], in_play=0.5))


@pytest.mark.parametrize(
    ("dice", "told"),
    [
        (readings("4 4 2/4 2 3 5"), commands.CorrectDie(3, 4)),
        (readings("4 4 4 2 3 5 6"), commands.CorrectDie(1, None)),
        (readings("4 4 2 3 5"), commands.AddDie(1, owner="Cy")),
        (STRAY, commands.TrustCamera()),
    ],
)
def test_a_live_tables_word_on_a_die_replays(dice, told):
    live = Live("bid 3x4; dudo", THREE).report(readings=dice, waited=True).do(told)
    *_, called, word, verdict = live.referee.log.steps
    (statement,) = filmed_statements(called.game, word)
    renumbered = tuple(replace(reading, id=reading.id + 50) for reading in dice)
    got = filmed(f"at 1 bid 3x4; at 2 dudo; at 5 {statement}", lambda *_: {"readings": renumbered, "waited": True})
    assert got["rounds"][0]["camera"]["count"] == verdict.verdict.count
    assert filmed_statements(word.game, verdict) == [f"recount {verdict.verdict.count}"]


def test_a_computers_dice_join_the_films():
    heading = f"{THREE}; computers Cy expert"
    replayer = Replayer()
    replayer._footage = ScriptedFilm(lambda *_: {"readings": readings("4 2 3 5")})
    replayed = replayer.replay(f"{heading}; film f.mp4; at 1 bid 3x4; at 2 holds Cy 4 1; at 2 dudo".replace(";", "\n"))
    (verdict,) = replayed.log.verdicts
    assert (verdict.verdict.count, computers_statements(verdict)) == (3, ["holds Cy 4 1"])


def test_a_film_statement_carries_the_calibration():
    layout = Layout(34, None, (0.1, 0, 0.9, 1), (0.4, 0.4, 0.6, 0.6))
    read = parse_statement(film_statement("film.mkv", layout, "table.png"))
    assert read == Film("film.mkv", 34, None, None, layout.play_area, layout.discard_zone, "table.png")
    assert "cannot be read" in refusal(parse_statement, "photo a.jpg play-area=0,0,1,1")
