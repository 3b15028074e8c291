"""What the night's recap claims, and what it leaves unsaid."""

from datetime import UTC, datetime

import pytest

from tabletop.referee import commands, moves
from tabletop.rules import PRESETS, Bid
from tests.history.games import play, readings

DUDO = moves.MakeCall("dudo")


def bid(quantity, face, by=None):
    return moves.PlaceBid(Bid(quantity, face), by)


def shown(ana, ben, owned=True):
    return commands.Judge(readings({"Ana": [int(face) for face in ana], "Ben": [int(face) for face in ben]}, owned))


def loses(*names):
    return [move for name in names for move in (bid(1, 2, name), DUDO, moves.GiveCount(0))]


def recap(club, **asked):
    return club.data("recap", **asked)["recap"]


def stories(club, *moves_after_start, dice=(2, 2), **asked):
    play(club.session, [moves.Start(("Ana", "Ben"), dice=dice), *moves_after_start])
    assert club.session.snapshot.view.game.winner
    return {moment["kind"]: moment["story"] for moment in recap(club, **asked)["moments"]}


def test_the_text_has_the_winners_and_the_table_in_both_languages(club):
    for placings in (("Ana", "Ben", "Cy"), ("Cy", "Ana", "Ben"), ("Ana", "Cy", "Ben")):
        club.play(*placings)
    assert recap(club)["text"] == (
        "🎲 Perudo night\nFriday 7 March 2025\n3 games · 6 rounds\n\n"
        "👑 Ana takes the night!\nThe winners, game by game: Ana, Cy, Ana\n\n"
        "🥇 Ana: 2 wins, 5 points\n🥈 Cy: 1 win, 3 points\n🥉 Ben: 0 wins, 1 point\n"
    )
    spanish = recap(club, language="es")["text"]
    assert "Viernes, 7 de marzo de 2025\n3 partidas · 6 rondas\n\n👑 ¡Ana se lleva la noche!" in spanish


def test_it_is_of_one_night_and_of_the_games_that_count(club):
    assert recap(club) is None
    club.play("Ben", "Ana")
    club.at("2025-03-14 23:00")
    club.play("Ana", "Ben")
    club.edit("leave-out", game=club.play("Cy", "Ben"), left_out=True)
    club.at("2025-03-15 01:00")
    club.play("Ben", "Ana")
    play(club.session, [moves.Start(("Dee", "Ana")), *loses("Ana")])
    club.now = datetime(2025, 3, 16, tzinfo=UTC).timestamp()
    latest = club.data("recap")
    assert (latest["earlier"], latest["recap"]["night"], latest["later"]) == ("2025-03-07", "2025-03-14", None)
    assert (latest["recap"]["winners"], latest["recap"]["feat"]) == (["Ana", "Ben"], "share the night")
    assert recap(club, night="2025-03-07")["winners"] == ["Ben"]
    assert recap(club, night="2025-03-08") is None


def test_an_event_has_its_name_and_the_winner_of_its_final(club):
    club.session.prefer(club="The Cup")
    club.play("Ana", "Ben", "Cy")
    club.play("Ana", "Cy", "Ben")
    assert club.edit("event", night="2025-03-07", name="Spring Open", final=club.play("Cy", "Ana")) is None
    text = recap(club)["text"]
    assert text.startswith("🎲 The Cup · Spring Open\n")
    assert "👑 Cy wins the final!" in text
    assert "Placed by the final\n🥇 Cy: 1 win, 2 points\n🥈 Ana: 2 wins, 4 points" in text


def test_a_result_by_hand_and_a_shared_win_add_winners_but_no_moments(club):
    play(club.session, [moves.Start(("Ana", "Ben", "Cy")), *loses("Cy", "Cy"), moves.EndNow()])
    club.at("2025-03-07 22:00")
    assert club.edit("result", night="2025-03-07", placings=["Ben", "Cy"]) is None
    told = recap(club)
    assert (told["winners"], told["champions"], told["moments"]) == (["Ana & Ben", "Ben"], "Ben", [])


def test_a_bluff_at_dudo_is_told_in_that_tables_spanish(club):
    start = moves.Start(("Ana", "Ben"), PRESETS["dudo"], (2, 2))
    play(club.session, [start, bid(2, 6), DUDO, shown("23", "16"), moves.EndRound("Ben", -1)])
    assert "Ana apostó dos sextas" in recap(club, language="es")["text"]


def test_a_night_of_guests_has_winners_but_crowns_nobody(club):
    club.play("Player 2", "Player 1")
    told = recap(club)
    assert (told["winners"], told["table"], told["champions"]) == (["Player 2"], [], "")
    assert "not in the league" in told["totals"]
    club.play("Player 1", "Ana")
    assert recap(club)["champions"] == ""


def test_the_boldest_bluff_is_the_least_likely_bid_that_was_not_caught(club):
    # Ana needs both of Ben's dice to match: 1 in 9. Ben's four fours is bolder, but he is caught.
    told = stories(club, bid(2, 6), bid(4, 4), DUDO, shown("23", "25"), *loses("Ben"))
    assert told == {"bluff": "Ana bid two sixes holding 2\xa03, with a chance of 11%. Ben swallowed it and raised."}


def test_a_bluff_that_was_doubted_and_held_stood_too(club):
    told = stories(club, bid(2, 6), DUDO, shown("23", "16"), *loses("Ben"), language="es")
    assert told["bluff"].startswith("Ana apostó dos seises con 2\xa03 en el cubilete")
    assert told["bluff"].endswith("Ben dudó, y se cumplió.")


@pytest.mark.parametrize(
    "first_round",
    [
        [bid(2, 6), bid(4, 4), DUDO, shown("23", "25", owned=False)],
        [bid(2, 6), bid(4, 4), DUDO, moves.GiveCount(0)],
        [bid(2, 6), bid(4, 4, by="Ben"), DUDO, shown("23", "25")],
        [bid(2, 6), bid(4, 4), DUDO, shown("66", "25")],
    ],
    ids=["hands not told apart", "a typed count", "bids left unlogged", "an honest bid"],
)
def test_no_bluff_is_claimed_without_support(club, first_round):
    assert stories(club, *first_round, *loses("Ben")) == {}


@pytest.mark.parametrize(
    ("reveal", "story"),
    [
        (shown("66", "23"), "Ben called exactly two sixes among 4 dice, with a chance of 11%. Spot on."),
        (
            moves.GiveCount(2),
            "Ben called exactly two sixes among 4 dice. Spot on, where an onlooker had a chance of 30%.",
        ),
    ],
)
def test_the_best_calza_says_what_its_odds_rest_on(club, reveal, story):
    wrong = bid(5, 6, "Ana"), moves.MakeCall("calza", "Ben"), moves.GiveCount(1)
    assert stories(club, bid(2, 6), moves.MakeCall("calza", "Ben"), reveal, *wrong, *loses("Ben", "Ben")) == {
        "calza": story
    }


def test_the_longest_comeback_is_from_the_furthest_behind_and_under_todays_names(club):
    behind, back = loses("Ana", "Ana", "Ana"), loses("Ben", "Ben", "Ben", "Ben")
    assert stories(club, *behind, moves.Rename("Ana", "Anita"), *back, dice=(4, 4)) == {
        "comeback": "Anita was down to one die against Ben's four, and won the game 4 rounds later."
    }


@pytest.mark.parametrize("ending", [[moves.SetHand("Ben", 1), *loses("Ben")], [moves.Leave("Ben")]])
def test_a_lead_that_was_not_played_away_is_no_comeback(club, ending):
    assert stories(club, *loses("Ana", "Ana", "Ana"), *ending, dice=(4, 4)) == {}
