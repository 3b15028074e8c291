"""Starting, resuming and everything behind a held OK."""

import time
from contextlib import closing

import pytest

from tabletop.referee import moves
from tabletop.rules import PRESETS, SWITCHES, Bid, RefusedError, note
from tabletop.session import GameSession
from tabletop.session.network import Hotspot
from tabletop.session.snapshot import PowerRequest
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.text import say
from tests.panel.bench import NAMES, Bench


def test_a_first_game_takes_two_presses(bare):
    assert bare.prompt == "How many players? Press 2 to 6, or hold 1 to 4 for 7 to 10."
    bare.press("1")
    assert bare.tune == "refused"
    bare.press("3 2")
    assert (bare.names, bare.game.turn) == (("Player 1", "Player 2", "Player 3"), "Player 2")


def test_chance_can_pick_anyone(bench):
    openers = set()
    for _ in range(100):
        bench.press("menu 1 1 ok")
        if (openers := openers | {bench.game.turn}) == set(NAMES):
            break
    assert openers == set(NAMES)


def test_ok_after_a_win_is_a_rematch_under_the_same_rules(bare):
    bare.start(dice=(1, 0, 1), calza="off")
    bare.press("2 dudo 3 + ok")
    assert "Ana wins!" in bare.text
    assert (bare.tune, bare.leds()) == ("won", (set(), {"seat1", "gain"}))
    bare.press("ok")
    assert (bare.names, bare.dice, bare.game.rules.calza) == (NAMES, [5, 5, 5], "off")
    bare.press("undo ok")
    assert bare.game.winner == "Ana"


def test_a_rematch_with_nobody_left_asks_for_players(bare):
    bare.start(("Ana", "Ben"))
    bare.press("menu 5 1 2 ok ok 4 1")
    assert bare.dice == [5] * 4


@pytest.mark.parametrize(("digit", "preset"), list(enumerate(PRESETS, 1)))
def test_presets(bare, digit, preset):
    bare.start(calza="on-turn")
    bare.press(f"menu 2 {digit}")
    assert say(note(f"panel-about-{preset}")) in bare.text
    bare.press("ok")
    assert bare.game.rules == PRESETS[preset]


@pytest.mark.parametrize(("place", "switch"), list(enumerate(SWITCHES))[:-1])
def test_every_house_rule(bench, place, switch):
    bench.press(f"menu 2 6 {'+ ' * place} ok 2")
    assert bench.game.rules.differences(PRESETS["perudo"]) == ((switch, SWITCHES[switch][1]),)


def test_a_short_game_of_dudo_is_chosen_before_it_starts(bare):
    bare.press("3 - - ok 3 - ok 5 ok")
    assert bare.game is None
    bare.press("2")
    assert (bare.dice, bare.game.turn) == ([3, 3, 3], "Player 2")
    assert bare.game.rules.differences(PRESETS["dudo"]) == (("start-dice", "3"),)
    bare.press("menu 1 4 - - ok 5 ok")
    assert (bare.dice, bare.game.rules) == ([5] * 4, PRESETS["dudo"])


def test_a_direction_given_late_passes_the_bids_to_their_bidders(bare):
    bare.start(direction="opener")
    bare.press("3 4 menu 3_ 2")
    assert ([said.bidder for said in bare.game.bids], bare.game.turn) == (["Ana", "Cy"], "Ben")


def test_reroll_and_fixing_a_hand(bench):
    bench.press("5 menu 3 ok")
    assert (bench.standing, bench.game.roll) == (None, 2)
    bench.press("menu 4 2 3")
    assert bench.dice == [5, 3, 5]
    bench.press("menu 4 2 - - - ok ok")
    assert bench.dice == [5, 0, 5]


def test_leaving_and_joining(bench):
    bench.press("menu 5 1 2 ok")
    assert bench.names == ("Ana", "Cy")
    bench.press("menu 5 2 1 3")
    assert (bench.names, bench.dice) == (("Ana", "Player 2", "Cy"), [5, 3, 5])


def test_players_named_for_their_seats_stay_so_when_one_joins(bare):
    bare.press("3 3 menu 5 2 1 2")
    assert [(player.seat, player.name) for player in bare.game.players] == [(n, f"Player {n}") for n in (1, 4, 2, 3)]
    assert (bare.dice, bare.game.turn) == ([5, 2, 5, 5], "Player 3")


def test_undo_goes_back_a_level_and_a_hold_goes_all_the_way(bench):
    bench.press("5 menu 2 6 undo")
    assert bench.prompt == "Rules from next round 6 House rules"
    bench.press("menu")
    assert (bench.stage, bench.standing, bench.session.held) == ("bidding", "Ana 4x5", False)


def test_language(bench):
    bench.press("menu 6 2")
    assert bench.text.startswith("Abre Ana")
    bench.press("menu 6 2")
    assert bench.text.startswith("Ana opens")


def test_the_dice_are_forgotten_only_on_ok(bench, monkeypatch):
    forgotten = []
    monkeypatch.setattr(bench.session, "forget_dice", lambda: forgotten.append(True))
    bench.press("menu 6 6 2 undo")
    assert not forgotten
    bench.press("2 ok")
    assert (forgotten, bench.stage) == ([True], "bidding")


def test_power_off_asks_first(session):
    switched_off = []
    bench = Bench(session, power_off=lambda: switched_off.append(True))
    with closing(bench.panel):
        bench.press("menu 6 4 ok")
        assert not switched_off
        bench.press("menu 6 4 2")
        assert switched_off == [True]
        assert "Switching off" in bench.text


def test_a_failure_to_power_off_is_said(session):
    def refuse():
        raise PermissionError(13, "Permission denied")

    bench = Bench(session, power_off=refuse)
    with closing(bench.panel):
        bench.press("menu 6 4 2")
        assert bench.prompt == "Could not switch off: permission is denied."


@pytest.mark.parametrize(
    ("keys", "standing", "players"), [("1", "Ana 4x5", 3), ("ok", "Ana 4x5", 3), ("2 4 1", None, 4)]
)
def test_a_game_from_another_day_asks_resume_or_new(session, places, keys, standing, players):
    session.do(moves.Start(NAMES))
    session.do(moves.PlaceBid(Bid(4, 5)))
    with closing(
        GameSession(Journal(places.journal), Evidence(places.evidence), lambda: time.time() + 86400)
    ) as next_day:
        bench = Bench(next_day)
        with closing(bench.panel):
            assert bench.prompt.startswith("Resume or new?")
            bench.press("6 undo dudo")
            assert (bench.stage, bench.standing) == ("resume", "Ana 4x5")
            bench.press(keys)
            assert (bench.stage, bench.standing, len(bench.dice)) == ("bidding", standing, players)


@pytest.mark.parametrize(
    ("key", "live_view"), [("ok", "open"), ("5", "closed"), ("undo", "closed"), ("menu", "closed")]
)
def test_only_ok_allows_the_live_view(bench, key, live_view):
    bench.press("3")
    bench.session.ask_live_view()
    bench.press(key)
    assert (bench.session.snapshot.live_view, bench.standing) == (live_view, "Ana 4x3")


def test_a_page_cannot_slip_its_request_under_an_ok_meant_for_something_else(bench):
    bench.press("5 dudo 2 +")
    bench.down("ok")
    bench.session.ask_live_view()
    bench.wait(0.1)
    bench.up("ok")
    assert bench.session.snapshot.live_view == "asked"


def test_a_joined_phones_ok_plays_but_does_not_allow_the_live_view(bench):
    bench.guest = True
    bench.press("5 dudo ok + ok menu 3 ok")
    assert (bench.dice, bench.game.roll) == ([5, 4, 5], 3)
    bench.session.ask_live_view()
    bench.press("ok")
    assert (bench.session.snapshot.live_view, bench.tune) == ("asked", "refused")
    bench.guest = False
    bench.press("ok")
    assert bench.session.snapshot.live_view == "open"


@pytest.mark.parametrize(("action", "keys"), [("power_off", "4 2"), ("power_off", "4 + ok"), ("open_hotspot", "1_ ok")])
def test_a_joined_phone_neither_switches_off_nor_changes_the_network(session, action, keys):
    done = []
    bench = Bench(session, **{action: lambda: done.append(action)})
    with closing(bench.panel):
        bench.guest = True
        bench.press(f"menu 6 {keys}")
        assert (done, bench.prompt) == ([], "A phone cannot allow this. Do it on the box itself.")


def test_the_menu_opens_the_hotspot_on_a_box_that_has_a_network(session):
    asked = []
    bench = Bench(session, open_hotspot=lambda: asked.append(True))
    with closing(bench.panel):
        session.advertise("http://192.168.1.20:8080", "123456")
        bench.press("menu 6 1_ undo")
        assert not asked
        bench.press("1_ ok")
        assert (asked, bench.prompt) == ([True], "Opening the Wi-Fi. Its code comes up here.")
        session.show_network(Hotspot("Tabletop-7K3F", "mw4mw7k2qx"))
        session.advertise("http://10.42.0.1:8080", "123456")
        bench.wait()
        assert "mw4mw7k2qx" in bench.text
        assert "mw4mw7k2qx" not in bench.prompt
        bench.press("ok")
        assert bench.panel.output.screen.qr == "http://10.42.0.1:8080/?code=123456"


def test_a_hotspot_that_cannot_open_says_why(session):
    def refuse():
        raise RefusedError("panel-no-page")

    bench = Bench(session, open_hotspot=refuse)
    with closing(bench.panel):
        bench.press("menu 6 1_ ok")
        assert (bench.tune, bench.prompt) == ("refused", "The page is not on the network.")


@pytest.mark.parametrize(("key", "guest", "answers"), [("ok", False, [True]), ("5", False, [False]), ("ok", True, [])])
def test_only_ok_at_the_box_lets_a_phone_switch_it_off(bench, key, guest, answers):
    given = []
    bench.wait(2)
    bench.session.ask_to_power_off(PowerRequest(given.append))
    bench.press("ok", after=0.2)
    assert ("A phone asks to switch the box off." in bench.text, given) == (True, [])
    bench.guest = guest
    bench.press(key)
    assert (given, bench.standing) == (answers, None)
