import pytest

from tabletop import rules
from tabletop.rules import PRESETS, SWITCHES, Rules
from tests.rules.tables import after_bids, called, hands, lifted, refusal, table


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Ana"], "2 to 10 players"),
        (list("ABCDEFGHIJK"), "2 to 10 players"),
        (["Ana", " "], "1 to 24 characters"),
        (["Ana", "B" * 25], "1 to 24 characters"),
        (["Ana", "B\x1b[0m"], "control characters"),
        (["Ana", "ANA"], "cannot both be called"),
        (["Jos\u00e9", "JOSE\u0301"], "cannot both be called"),
    ],
)
def test_a_table_that_cannot_start(names, cause):
    assert cause in refusal(rules.new_game, names)


def test_a_name_is_found_however_it_is_typed():
    assert rules.new_game(["Ana", " Jose\u0301\u00a0 Luis"]).player("JOSE\u0301\tluis ").name == "Jos\u00e9 Luis"


def test_starting_mid_game():
    game = table("021")
    assert (game.turn, game.palifico, game.player("C").had_palifico) == ("B", False, True)
    assert refusal(rules.new_game, "ABC", dice=[0, 2, 1], starter="A") == "A is out."
    assert refusal(table, "050") == "At least two players must have dice."
    assert refusal(table, "56") == "A hand has 0 to 5 dice."


def test_a_reroll_keeps_the_opener_and_the_palifico():
    game, _ = lifted("33 22 44", "B", "3x6")
    again = rules.reroll(rules.make_call(after_bids(game, "1x2"), "dudo"))
    assert (again.turn, again.palifico, again.bids, again.call, again.roll) == ("B", True, (), None, game.roll + 1)


def test_a_fixed_hand_leaves_the_round_alone_and_starts_no_palifico():
    game = rules.set_hand(after_bids(table(), "2x2"), "B", 1)
    assert (hands(game), game.turn, len(game.bids), rules.reroll(game).palifico) == ("5155", "B", 1, False)


def test_putting_a_player_out_passes_their_turn_or_voids_their_bid():
    game = after_bids(table(), "2x2")
    passed, void = rules.set_hand(game, "B", 0), rules.set_hand(game, "A", 0)
    assert (passed.turn, passed.bids, void.turn, void.bids) == ("C", game.bids, "B", ())


def test_the_turn_never_comes_to_the_standing_bidder():
    game = rules.set_hand(after_bids(table("505"), "2x2"), "B", 3)
    assert rules.set_hand(game, "C", 0).turn == "B"


def test_a_palifico_ends_when_its_player_is_put_out():
    game = rules.set_hand(after_bids(table("1555", palifico=True), "1x2 2x2"), "A", 0)
    assert (game.palifico, game.bids, game.turn) == (False, (), "B")


def test_leaving():
    game = after_bids(table("5505"), "2x2")
    void = rules.leave(game, "A")
    assert ([player.seat for player in void.players], void.bids, void.turn) == ([2, 3, 4], (), "B")
    assert rules.leave(game, "C").bids == game.bids
    assert rules.leave(void, "B").winner == "D"


def test_joining_takes_a_free_seat_and_renumbers_nobody():
    def seats(game):
        return [(player.name, player.seat) for player in game.players]

    assert seats(rules.join(rules.leave(table("555"), "B"), "Z", 3, "A")) == [("A", 1), ("Z", 2), ("C", 3)]
    assert seats(rules.join(table("55"), "Z", 3, "A")) == [("A", 1), ("Z", 3), ("B", 2)]
    assert refusal(rules.join, table("5" * 10), "Z", 3, "A") == "The table is full at 10 players."
    assert refusal(rules.join, table(), "Z", 0, "A") == "A hand has 1 to 5 dice."


def test_a_rule_changes_from_the_next_round():
    off = [("calza", "off")]
    assert rules.change_rules(table(), off).rules.calza == "off"
    game = rules.make_call(rules.change_rules(after_bids(table(), "2x2"), off), "calza", "C")
    assert rules.settle(game, 2)[0].rules.calza == "off"
    assert "Choose anyone, not-next, on-turn or off" in refusal(rules.change_rules, game, [("calza", "on")])
    assert refusal(rules.change_rules, game, []) == "No rule was changed."


def test_a_new_name_follows_the_bid_and_the_call():
    game = rules.rename(rules.rename(called(table(), "A", "2x2"), "A", "Ana"), "b", "Ben")
    assert (game.opener, game.standing.bidder, game.turn, game.call.caller) == ("Ana", "Ana", "Ben", "Ben")
    assert rules.rename(game, "Ana", "ANA").opener == "ANA"
    assert "cannot both" in refusal(rules.rename, game, "Ana", "ben")


def test_seats_change_between_rounds():
    assert after_bids(rules.reseat(table("543"), "CBA"), "2x2").turn == "C"
    assert "every player once" in refusal(rules.reseat, table("543"), "CAA")
    assert "between rounds" in refusal(rules.reseat, after_bids(table("543"), "2x2"), "CBA")


def test_what_each_preset_turns():
    turned = {name: " ".join(map("=".join, each.differences(Rules()))) for name, each in PRESETS.items()}
    perudo = "on on on anyone on on on on several-dice together left half nothing off off 5"
    assert " ".join(map(Rules().setting, SWITCHES)) == perudo == " ".join(each[0] for each in SWITCHES.values())
    assert turned == {
        "perudo": "",
        "club": "open-on-ones=off calza-in-palifico=off calza-heads-up=off "
        "palifico-heads-up=off palifico-lock=everyone",
        "classic": "wild-ones=off calza=off palifico=off",
        "basic": "wild-ones=off lower-face=off calza=off palifico=off count-up=cup-by-cup",
        "dudo": "open-on-ones=last-die direction=opener to-ones=over-half calza-needs=half-the-dice "
        "calza-spare=on paso=on",
    }


def test_putting_the_caller_out_voids_the_round():
    game = rules.set_hand(called(table(), "A", "2x2", "calza", "C"), "C", 0)
    assert (game.call, game.bids, game.turn) == (None, (), "A")


def test_a_newcomer_takes_the_number_after_their_neighbours_before_a_lower_one():
    game = rules.leave(table("5555"), "A")
    assert (rules.free_seat(game, "D"), rules.free_seat(game, "B")) == (5, 1)
