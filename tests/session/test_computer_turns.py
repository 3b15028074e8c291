import random
import uuid
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest
from scipy.stats import chisquare

from tabletop import rules
from tabletop.bots import opponents, policy
from tabletop.bots.playing import settled
from tabletop.referee import commands, moves
from tabletop.rules import FACES, PRESETS, Bid
from tabletop.session import GameSession, computer_turns
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.computer_turns import AFTER_UNDO_S, ANSWER_S, OPENING_S, ComputerTurns
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.history.games import readings

START = moves.Start(("Ana", "Hal", "Ben", "Ada"), computers=(None, "expert", None, "beginner"))


class Box:
    def __init__(self, places):
        self._places, self.now = places, 0.0
        places.root.mkdir(parents=True, exist_ok=True)
        (places.root / "secret").write_bytes(bytes(32))
        self._open()

    def _open(self):
        self.dice, self._journal = ComputerDice(self._places.root / "secret"), Journal(self._places.journal)
        self.session = GameSession(self._journal, Evidence(self._places.evidence), secret_hands=self.dice.hands)
        self.turns = ComputerTurns(self.session, self.dice, lambda: self.now)

    def restart(self):
        self.close()
        self._open()

    def close(self):
        self.session.close()
        self._journal.close()

    @property
    def game(self):
        return self.session.log.game

    @property
    def hands(self):
        return self.dice.hands(self.session.snapshot.game_id, self.game)

    def wait(self, seconds):
        """Whether a computer moved."""
        steps = len(self.session.log.steps)
        self.turns.step()
        self.now += seconds
        self.turns.step()
        return len(self.session.log.steps) > steps


@pytest.fixture
def box(places, monkeypatch):
    ids = count(1)
    monkeypatch.setattr("uuid.uuid4", lambda: uuid.UUID(int=next(ids)))  # the dice follow from a game's id
    box = Box(places)
    yield box
    box.close()


def test_the_dice_are_fair_secret_and_kept(tmp_path):
    file, game = tmp_path / "secret", rules.new_game("ABC", computers=("expert", None, "expert"))
    hands = ComputerDice(file).hands("game", game)
    assert (list(hands), file.stat().st_mode & 0o777) == (["A", "C"], 0o600)
    assert ComputerDice(file).hands("game", game) == hands
    assert ComputerDice(file).hands("game", rules.set_hand(game, "A", 3))["A"] == hands["A"][:3]
    assert hands not in (ComputerDice().hands("game", game), ComputerDice(file).hands("other", game))
    file.write_bytes(bytes(32))
    dice = ComputerDice(file)
    rolls = [dice.hands("game", replace(game, roll=roll)) for roll in range(1000)]
    pairs = Counter(pair for roll in rolls for pair in zip(roll["A"], roll["C"], strict=True))
    assert len(pairs) == 36
    assert chisquare(list(pairs.values())).pvalue > 0.01


def test_a_computer_takes_its_time_and_waits_for_a_menu(box):
    box.session.do(replace(START, starter="Hal"))
    assert not box.wait(OPENING_S - 1)
    assert box.wait(1)
    assert not box.wait(60)
    box.session.do(moves.PlaceBid(Bid(3, 2), by="Ben"))
    box.session.hold("panel", True)
    assert not box.wait(60)
    box.session.hold("panel", False)
    assert not box.wait(ANSWER_S - 1)
    assert box.wait(1)


def test_neither_an_undo_nor_a_restart_changes_its_dice_or_its_move(box):
    box.session.do(START)
    box.session.do(moves.PlaceBid(Bid(2, 2)))
    hands = box.hands
    assert box.wait(ANSWER_S)
    moved = box.game
    for _ in range(5):
        box.session.do(commands.Undo())
        assert not box.wait(AFTER_UNDO_S - 1)
        box.restart()
        assert box.wait(AFTER_UNDO_S)
        assert (box.hands, box.game) == (hands, moved)


def test_a_roll_that_was_shown_and_taken_back_whole_does_not_come_again(box):
    box.session.do(moves.Start(("Ana", "Ben", "Hal"), computers=(None, None, "expert")))
    first = box.hands
    box.session.do(moves.Reroll())
    unseen = box.hands
    box.session.do(commands.Undo())
    for move in (moves.Reroll(), moves.PlaceBid(Bid(2, 2)), moves.MakeCall("dudo"), commands.Undo()):
        box.session.do(move)
        assert box.hands == unseen
    box.restart()
    box.session.do(commands.Undo())
    box.session.do(commands.Undo())
    assert box.hands == first
    box.restart()
    box.session.do(moves.Reroll())
    assert box.hands not in (first, unseen)


def test_redo_brings_back_the_dice_that_each_round_had(box):
    box.session.do(moves.Start(("Ana", "Ben", "Hal"), computers=(None, None, "expert")))
    seen = [box.hands]
    for _ in range(2):
        for move in (moves.PlaceBid(Bid(12, 2), by="Ana"), moves.MakeCall("dudo"), moves.GiveCount(0)):
            box.session.do(move)
            seen.append(box.hands)
    for command, expected in ((commands.Undo(), seen[-2::-1]), (commands.Redo(), seen[1:])):
        for hands in expected:
            box.session.do(command)
            assert box.hands == hands


@pytest.mark.parametrize("preset", ["perudo", "dudo"])
def test_two_people_and_two_computers_play_to_a_winner_and_it_sees_only_its_own_dice(box, preset, monkeypatch):
    asked = []

    def watched(game, name, hand, level):
        asked.append(name)
        assert (game, hand, level) == (box.game, box.hands[name], box.game.player(name).computer)
        assert not box.session.snapshot.view.dice
        return policy(game, name, hand, level)

    monkeypatch.setattr(computer_turns, "policy", watched)
    rng = random.Random(1)
    box.session.do(replace(START, rules=PRESETS[preset], dice=(5, 5, 2, 2)))
    while not box.game.winner:
        people = {each.name: rng.choices(FACES, k=each.dice) for each in box.game.playing if not each.computer}
        hands, roll = people | box.hands, box.game.roll
        while box.game.roll == roll:
            game = box.game
            if roll == 3:
                box.restart()
            if game.call:
                box.session.do(commands.Judge(readings({n: people[n] for n in people if game.doubted in (None, n)})))
            elif game.turn in people:
                box.session.do(opponents.choose(game, game.turn, people[game.turn], rng))
            else:
                assert box.wait(OPENING_S)
        ruling = box.session.snapshot.view.ruling
        assert ruling.verdict == settled(ruling.before, hands)[1]
    assert set(asked) == {"Hal", "Ada"}
