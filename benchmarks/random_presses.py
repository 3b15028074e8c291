"""Random presses with bounce, chords and holds, mixed with a page's commands and a camera's reports.

    python -m benchmarks.random_presses [COUNT] [--seed N]

It fails at an exception, an illegal game, a hold left on the session, a mode that cannot be left or a journal that
does not fold to the game on the table. Time is simulated, except in the figures for a press.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from tabletop import rules
from tabletop.panel.devices.tunes import TUNES
from tabletop.panel.display.paint import paint
from tabletop.panel.logic.controls import Controls
from tabletop.panel.logic.mode import BoxActions
from tabletop.panel.logic.presses import DIGITS, KEYS, PAD_DIGITS, SHORTCUTS, Edge
from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.reveal.report import Doubt, DoubtKind, Reading, Report, Unsettled
from tabletop.rules import FACES, FULL_HAND, MOST_PLAYERS, PRESETS, Game, RefusedError
from tabletop.session import GameSession
from tabletop.session.network import Hotspot
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.text import LANGUAGES, say
from tabletop.vision.die import Die, certainly

MODES = frozenset({"caller", "correct", "count", "typing", "bidder", "not-a-die", "loser", "menu", "confirm"})
REQUESTS = frozenset({"request"})
_DEEPEST_MENU = MOST_PLAYERS + 4
_NAMES = ("Ana", "María Ángeles Núñez-Peña", "{0} [b]", "李小龙", "Player 2", "a.*", "שרה", "Ana María", "🎲", "W" * 24)
_FRAME = np.zeros((48, 64, 3), np.uint8)


def check_game(game: Game) -> None:
    seats = [player.seat for player in game.players]
    assert sorted(seats) == sorted(set(seats) & set(range(1, MOST_PLAYERS + 1))), game
    assert all(0 <= player.dice <= FULL_HAND for player in game.players), game
    assert game.playing, game
    assert (game.turn is None) == (game.winner is not None), game
    assert game.turn is None or game.player(game.turn).dice, game
    if said := game.standing:
        assert said.bid.quantity >= 1, game
        assert said.bid.face in FACES, game
    if game.call:
        assert game.call.caller != (game.doubted or (said and said.bidder)), game
        assert game.under_way, game
        assert game.player(game.call.caller).dice, game


class Party:
    def __init__(self, folder: Path, seed: int) -> None:
        self.chance, self.now = random.Random(seed), 0.0
        journal, evidence = Journal(folder / "games.sqlite3"), Evidence(folder / "evidence")
        self.session = GameSession(journal, evidence, clock=lambda: self.now)
        self.controls = Controls(self.session, self.now, BoxActions(lambda: None, lambda: None), random.Random(seed))
        self.stages: Counter[str] = Counter()
        self.press_ms: list[float] = []

    def wait(self, seconds: float) -> None:
        self.now += seconds
        self.controls.tick(self.now)
        self.check()

    def edge(self, key: str, down: bool) -> None:
        revision, began = self.session.snapshot.view.revision, time.perf_counter()
        self.controls.edge(Edge(key, "down" if down else "up", self.now))
        if self.session.snapshot.view.revision != revision:
            self.press_ms.append(1000 * (time.perf_counter() - began))
        self.check()

    def check(self) -> None:
        output, snapshot = self.controls.output, self.session.snapshot
        assert output.stage in TUNES
        assert output.stage in REQUESTS or self.session.held == (output.stage in MODES), output.stage
        assert set(output.lights.values()) != {"off"}, output.stage
        if snapshot.view.game:
            check_game(snapshot.view.game)

    def press(self) -> None:
        chance = self.chance
        key = chance.choice((*KEYS, *DIGITS[:3], "ok", "ok", "plus", "dudo"))
        key = chance.choice((*PAD_DIGITS, *SHORTCUTS)) if chance.random() < 0.05 else key
        chord = [key, *(chance.sample(KEYS, chance.randint(1, 3)) if chance.random() < 0.05 else ())]
        for down in (True, False):
            for key in chord:
                for _ in range(chance.randint(1, 3) if chance.random() < 0.15 else 0):
                    self.edge(key, down)
                    self.now += 0.002
                    self.edge(key, not down)
                self.edge(key, down)
            if down and chance.random() < 0.1:
                for _ in range(chance.choice((5, 5, 5, 8, 50))):
                    self.wait(0.2)
            self.wait(0.08 if down else chance.choices((0.05, 0.5, 1.2, 3.5, 100), (10, 30, 50, 9, 1))[0])
            chance.shuffle(chord)
        output = self.controls.output
        self.stages[output.stage] += 1
        paint(output.screen, output.beat)
        assert all(say(line, output.screen.language) for line in output.prompt)

    def page_command(self) -> Command:
        chance, game = self.chance, self.session.snapshot.view.game
        names = tuple(chance.sample(_NAMES, chance.randint(2, MOST_PLAYERS)))
        house = replace(chance.choice(list(PRESETS.values())), direction=chance.choice(("left", "opener")))
        start = moves.Start(names, house, tuple(chance.randint(1, 3) for _ in names))
        if game is None:
            return start
        name = chance.choice(game.players).name
        choices: list[Command] = [
            moves.PlaceBid(chance.choice(rules.legal_bids(game) or [rules.Bid(1, 1)])),
            moves.MakeCall("dudo"),
            moves.MakeCall("calza", name),
            moves.GiveCount(chance.randint(0, game.dice_in_play)),
            commands.Undo(),
            chance.choice((start, moves.Reroll(), moves.Leave(name), moves.Rename(name, names[0]))),
            chance.choice((moves.SetHand(name, chance.randint(0, 5)), moves.Join(names[0], 1, name))),
        ]
        return chance.choice(choices)

    def page(self) -> None:
        draw = self.chance.random()
        if draw < 0.03:
            self.session.ask_live_view()
        elif draw < 0.05:
            self.session.show_network(Hotspot("Tabletop-7K3F", "mwmwmwmw42"))
        elif draw < 0.12:
            self.session.prefer(language=self.chance.choice(LANGUAGES), calls_only=self.chance.random() < 0.4)
            self.session.advertise(self.chance.choice((None, "http://tabletop.example:8080")), "123456")
        else:
            with suppress(RefusedError):
                self.session.do(self.page_command())

    def with_no_call(self, report: Report) -> Report:
        chance, context = self.chance, report.context
        faces = chance.choices(FACES, k=context.in_play * (not context.called) * chance.randint(0, 1))
        tally = tuple(Reading(number, Die(9, 20, 8, certainly(face))) for number, face in enumerate(faces))
        loser = chance.choice((None, None, context.hands[0][0]))
        ended = Unsettled(chance.randint(0, context.bids), (), loser, -1 if loser else 0)
        doubt = chance.choice(
            (None, *(Doubt(1, kind, tally[:1] or report.readings[:1]) for kind in get_args(DoubtKind)))
        )
        return replace(report, tally=tally, unsettled=chance.choice((None, ended)), doubt=doubt)

    def camera(self) -> None:
        chance, context, before = self.chance, self.session.context, self.session.snapshot.view
        if context is None or not context.hands:
            return
        readings = []
        for number in range(context.in_play + chance.choice((0, 0, 0, -1, -2, 1)) if context.called else 0):
            faces = set(chance.sample(FACES, 1 if chance.random() < 0.8 else 3))
            die = Die(chance.uniform(0, 64), 20, 8, tuple((face in faces) / len(faces) for face in FACES))
            readings.append(Reading(number, die, chance.choice((None, context.hands[0][0]))))
        held, closed, uncalled = self.session.held, chance.random() < 0.05, not context.called and chance.random() < 0.1
        report = Report(context, tuple(readings), True, closed, uncalled=uncalled)
        if chance.random() < 0.15:
            report = self.with_no_call(report)
        self.session.see(report, _FRAME, {reading.id: _FRAME[:16, :16] for reading in readings})
        assert not held or self.session.snapshot.view.game == before.game, "a verdict fell under an open mode"

    def leave_the_mode(self) -> None:
        """By UNDO, or by walking away."""
        if self.chance.random() < 0.5:
            self.wait(100)
        for _ in range(_DEEPEST_MENU + 1):
            if self.controls.output.stage not in MODES | REQUESTS:
                return
            self.wait(1.1)
            if self.controls.output.stage in MODES | REQUESTS:
                self.edge("undo", True)
                self.edge("undo", False)
        raise AssertionError(f"{self.controls.output.stage} cannot be left")


def run(count: int, seed: int, folder: Path) -> Party:
    party = Party(folder, seed)
    with closing(party.session) as session:
        for at in range(count):
            party.press()
            if party.chance.random() < 0.08:
                party.page()
            if party.chance.random() < 0.3:
                party.camera()
            if at % 20 == 0:
                party.wait(0)
                party.leave_the_mode()
        if game_id := session.snapshot.game_id:
            assert session.archive.log(game_id).game == session.snapshot.view.game, "the journal differs from the table"
    return party


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", nargs="?", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        party = run(options.count, options.seed, Path(folder))
    cuts = statistics.quantiles(party.press_ms, n=100)
    print(f"{options.count} presses, {party.now / 3600:.0f} simulated hours, no fault.")
    print(f"A logged press, to disk and to its lights: median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.1f} ms.")
    print("Presses ended in:", ", ".join(f"{stage} {count}" for stage, count in party.stages.most_common()))


if __name__ == "__main__":
    main()
