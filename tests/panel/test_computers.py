"""Computer players at a table that plays on the panel."""

import random

import pytest

from tabletop.referee import moves
from tabletop.rules import FACES, Bid, legal_bids
from tabletop.session import GameSession
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.computer_turns import OPENING_S, ComputerTurns
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.panel.bench import NAMES, Bench


class SameEveryRun(ComputerDice):
    def _roll(self, game_id, game):
        return "any game", *super()._roll(game_id, game)[1:]


class Box:
    """It has no camera."""

    def __init__(self, places):
        self._places, self.bench = places, None
        places.root.mkdir(parents=True, exist_ok=True)
        (places.root / "dice-secret").write_bytes(bytes(32))
        self.switch_on()

    def switch_on(self):
        places, dice = self._places, SameEveryRun(self._places.root / "dice-secret")
        self.session = GameSession(
            Journal(places.journal), Evidence(places.evidence), clock=self._now, secret_hands=dice.hands
        )
        self.session.set_blind(True)
        self.bench = Bench(self.session)
        self._turns = ComputerTurns(self.session, dice, self._now)

    def switch_off(self):
        self.bench.panel.close()
        self.session.close()

    def _now(self):
        return self.bench.now if self.bench else 0

    def let_the_computer_move(self):
        self._turns.step()
        self.bench.wait(OPENING_S + 1)
        self._turns.step()
        self.bench.wait()


@pytest.fixture
def box(places, caplog):
    box = Box(places)
    yield box
    box.switch_off()
    assert not caplog.get_records("call")


def typed(number):
    return str(number) if number <= 6 else f"{number - 6}_"


def a_persons_turn(bench, calls_only, rng):
    """Seat 1 plays before seat 2, and with calls only nobody logs that bid unless a computer is next."""
    game = bench.game
    me = game.player(game.turn)
    raises = [bid for bid in legal_bids(game) if bid.quantity <= max(2, game.dice_in_play // 3) and bid.face > 1]
    if not raises:
        last, before = game.standing, game.player(game.after(me.name, -1))
        bid = f"{typed(last.bid.quantity)} {last.bid.face}" if calls_only and not before.computer else ""
        bench.press(f"dudo {me.seat} {bid}")
    elif not calls_only:
        bench.press(str(rng.choice(raises).face))
    elif any(player.computer for player in game.playing):
        bench.press(f"{raises[0].quantity} {raises[0].face}")
    else:
        bench.press(f"dudo {me.seat} 2 6")


@pytest.mark.parametrize("calls_only", [False, True])
def test_two_people_and_two_computers_play_to_a_winner_across_a_restart(box, calls_only):
    rng, restarted, shown = random.Random(1), False, set()
    box.session.prefer(calls_only=calls_only)
    box.bench.press("4 - - - ok 3 1 - - - ok 4 2 - - ok 2 1")
    seats = [(player.name, player.computer, player.dice) for player in box.bench.game.players]
    assert seats[1:] == [("Player 2", None, 2), ("Computer 3", "beginner", 2), ("Computer 4", "regular", 2)]

    while not (game := box.bench.game).winner:
        bench, revision = box.bench, box.session.snapshot.view.revision
        if game.roll == 2 and game.bids and not restarted:
            restarted, hand = True, box.session.computer_hand("Computer 4")
            box.switch_off()
            box.switch_on()
            assert (box.bench.game, box.session.computer_hand("Computer 4")) == (game, hand)
            continue
        if game.call:
            theirs = {one.name: box.session.computer_hand(one.name) for one in game.playing if one.computer}
            ours = rng.choices(FACES, k=sum(one.dice for one in game.playing if not one.computer))
            matching = game.matching_faces(game.standing.bid.face)
            assert all(" ".join(map(str, sorted(hand))) in bench.text for hand in theirs.values())
            count = sum(face in matching for face in ours)
            bench.press(f"{count} ok" if count else "1 - ok")
            assert bench.verdict.count == count + sum(face in matching for hand in theirs.values() for face in hand)
        elif game.player(game.turn).computer:
            box.let_the_computer_move()
            if not bench.game.call and bench.game.roll == game.roll:  # computers left alone need no count
                said = bench.game.standing
                assert f"{game.turn}'s bid {said.bid.quantity}×{said.bid.face}" in bench.text
                shown.add(game.turn)
        else:
            a_persons_turn(bench, calls_only, rng)
        assert box.session.snapshot.view.revision != revision, bench.text
    assert (restarted, shown) == (True, {"Computer 3", "Computer 4"})

    box.bench.press("ok")
    assert [(player.name, player.computer, player.dice) for player in box.bench.game.players] == seats


def test_nobody_presses_for_a_computer_but_its_move_can_be_undone(box):
    bench = box.bench
    box.session.do(moves.Start(NAMES, computers=(None, "beginner", None)))
    bench.press("2 3")
    assert bench.prompt == "Ben is a computer player, and makes its own moves."
    box.let_the_computer_move()
    assert len(bench.game.bids) == 2
    bench.press("undo")
    assert bench.standing == "Ana 4x2"


def test_with_calls_only_and_computers_apart_the_panel_asks_whose_bid_it_is(box):
    bench = box.bench
    box.session.prefer(calls_only=True)
    box.session.do(moves.Start((*NAMES, "Dee"), computers=(None, "beginner", None, "beginner")))
    bench.press("1_ 5 2")
    assert (bench.standing, bench.tune) == (None, "refused")
    bench.press("3")
    assert (bench.game.standing.bid, bench.game.turn) == (Bid(7, 5), "Dee")


def test_a_computer_is_seated_among_the_regulars(box):
    box.bench.start()
    box.bench.press("menu 1 + ok 1 - - ok 3 ok ok")
    assert [(player.name, player.computer) for player in box.bench.game.players] == [
        ("Ana", None),
        ("Computer 2", "expert"),
    ]
