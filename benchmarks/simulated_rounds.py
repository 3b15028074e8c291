"""Whole games at a simulated table. The players keep their own score, so they can play on whatever is pressed."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from benchmarks.simulated_game import Heard, SimulatedGame
from benchmarks.simulated_results import Pressed, Result, Round, is_wrong, judged, with_tallies
from tabletop import rules
from tabletop.referee import commands, moves
from tabletop.rules import Bid, Game, RefusedError
from tabletop.sim.scene import Die, Scene

_TRUTH_GAP_S = 1 / 6
_PATIENCE_S, _LATE_PATIENCE_S, _AFTER_THE_GAME_S = 4, 10, 60
"""How long a table waits for the camera when it has counted, when it has already scooped, and when the game is won."""
_LONG_BIDDING_S = (60, 120)
_CALZAS = 0.15


def _first_seen(scene: Scene, dice: set[Die], start: float, end: float) -> dict[Die, float]:
    """When each of these had lain whole and still in view for two frames, whichever frames the referee took."""
    seen: dict[Die, float] = {}
    before: set[Die] = set()
    for step in range(int((end - start) / _TRUTH_GAP_S) + 1):
        shown = scene.in_view(now := start + step * _TRUTH_GAP_S) & dice
        seen, before = dict.fromkeys(shown & before, now) | seen, shown
        if len(seen) == len(dice):
            break
    return seen


def _lay_at(table: SimulatedGame, pixel: tuple[float, float], since: float) -> Die | None:
    """The first die of a hand to have shown at this place in the latest picture. It may have been gathered since."""
    scene, in_play = table.scene, {die for player in table.players for die in player.hand}
    placing = scene.placing(table.now)  # the ring moves with a camera that is nudged
    for step in range(int((table.now - since) / _TRUTH_GAP_S) + 1):
        for die, place in scene.uppermost(since + step * _TRUTH_GAP_S):
            if die in in_play and math.dist(placing @ (*place, 1), pixel) < scene.table.die_px / 2:
                return die
    return None


class _Match:
    def __init__(self, table: SimulatedGame, stays_down: float) -> None:
        self._table, self._people, self._rng = table, table.people, table.rng
        self._habits, self._stays_down = table.people.habits, stays_down
        self._truth, self._played = table.game, len(table.session.log.verdicts)
        self._unjudged: list[Round] = []
        self._results: list[tuple[Round, Result]] = []
        self._hands_named = 0
        self._in_step = True
        """False after a wrong verdict, from which on the referee has another game than the players."""

    def results(self) -> Iterator[Result]:
        while self._in_step and not self._truth.winner:
            self._play(self._next_round())
            yield from (with_tallies(self._table, played, result) for played, result in self._results)
            self._results = []

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _next_round(self) -> Round:
        pressed: Pressed = "in time"
        if self._played and self._chance(self._habits.unlogged):
            pressed = "never"
        elif self._chance(self._habits.very_late_press):
            pressed = "after the scoop" if self._chance(0.5) else "after the shake"
        hands = {who.name: seat.faces for who, seat in zip(self._truth.players, self._table.players, strict=True)}
        played = Round(self._played, self._edge_call(list(chain(*hands.values()))), hands, pressed, self._table.now)
        self._played, self._truth = self._played + 1, played.settled[0]
        return played

    def _edge_call(self, faces: list[int]) -> Game:
        """A bid that just holds or just fails, so that one misread die turns the verdict."""
        game, face = self._truth, self._rng.randint(1, 6)
        count = sum(shown in game.matching_faces(face) for shown in faces)
        bid = Bid(max(1, min(len(faces), count + self._rng.randint(0, 1))), face)
        game = rules.catch_up(game, bid, self._rng.choice(game.playing).name)
        if not self._unjudged and self._chance(_CALZAS):
            with suppress(RefusedError):
                calza = rules.make_call(game, "calza")
                if rules.settle(calza, count)[1].change:  # or the round would leave no trace if nobody logged it
                    return calza
        return rules.make_call(game, "dudo")

    def _play(self, played: Round) -> None:
        table, people = self._table, self._people
        table.heard = Heard()  # the last round's verdict may have come after the shake
        self._bidding(played)
        self._unjudged.append(played)
        quick = self._chance(self._habits.quick)
        played.tags += ["quick"] * quick
        self._reveal(played, quick)
        if played.pressed == "in time" and not quick:
            self._give_faces(played)
            self._reckon(played)
        table.wait_until(people.free_at)
        table.wait_until(people.lift(table.now + self._rng.uniform(0.5, 1.5)) if played.hidden else table.now)
        table.pay([player.dice for player in self._truth.players])
        if played.pressed == "after the scoop" or self._truth.winner:
            table.scoop()
        if played.pressed == "after the scoop":
            self._press_late(played)
        if not self._truth.winner:
            table.shake()
        played.ended_s = table.now
        if played.pressed == "after the shake":
            self._press_late(played)
        elif self._truth.winner and self._unjudged:
            table.wait(_AFTER_THE_GAME_S)
        self._reckon(played)

    def _bidding(self, played: Round) -> None:
        table, people, rng = self._table, self._people, self._rng
        table.wait_until(people.peek(table.now) - 1)
        if self._logs_bids(played):
            table.press(moves.PlaceBid(Bid(1, 2), played.called.opener))
        if long := self._chance(self._habits.long_bidding):
            played.tags.append("long bidding")
        end = table.now + (rng.uniform(*_LONG_BIDDING_S) if long else rng.uniform(1, 7))
        while table.now < end:
            people.fidget(table.now)
            table.wait(rng.uniform(0.8, 2))
        if self._logs_bids(played):
            self._press_bid(played)
            table.wait(rng.uniform(0.5, 2))

    def _logs_bids(self, played: Round) -> bool:
        return played.pressed != "never" and not self._habits.last_bid_only

    def _reveal(self, played: Round, quick: bool) -> None:
        """From the spoken call until the table has counted."""
        table, people, rng = self._table, self._people, self._rng
        slow = not quick and played.pressed == "in time" and self._chance(self._stays_down)
        played.said_s, said = table.now, rules.open_call(played.called)[0]
        played.tags += ["a cup stays down"] * slow + people.mishaps
        down = rng.choice(people.playing) if slow else None
        played.lifted_s = people.lift(table.now + 0.3, rng.randrange(len(table.players)), but=down)
        flat = max(played.lifted_s, *(die.rolls_until for player in people.playing for die in player.hand))
        if quick:
            counted = max(flat + rng.uniform(1, 2), people.free_at)
        else:
            people.count(played.called.matching_faces(said.bid.face), played.lifted_s + rng.uniform(0.3, 1))
            counted = max(flat + rng.uniform(2, 4), people.free_at)
        if played.pressed == "in time":
            table.wait(rng.uniform(2, 4) if self._chance(self._habits.late_press) else rng.uniform(0.2, 0.9))
            self._press_call(played)
            if not quick:
                table.wait_until(max(table.now, counted) + _PATIENCE_S, or_verdict=True)
        table.wait_until(counted)
        shown = {die for player in table.players if player.lifted for die in player.hand}
        seen = _first_seen(table.scene, shown, played.said_s, table.now)
        played.seen_s, played.seen = max(seen.values(), default=table.now), tuple(die.look.face for die in seen)

    def _press_bid(self, played: Round) -> None:
        said = rules.open_call(played.called)[0]
        self._table.press(moves.PlaceBid(said.bid, said.bidder))

    def _press_call(self, played: Round) -> None:
        if not self._logs_bids(played):
            self._press_bid(played)
            self._table.wait(0.8)
        self._table.call(rules.open_call(played.called)[1].kind)
        played.called_s = self._table.now

    def _press_late(self, played: Round) -> None:
        self._table.wait(self._rng.uniform(0.3, 2))
        self._press_call(played)
        self._table.wait(_LATE_PATIENCE_S, or_verdict=True)
        self._reckon(played)

    def _reckon(self, latest: Round) -> None:
        """Judge each round that the camera has had its chance at, and settle by hand any that it left open."""
        while self._in_step and self._unjudged:
            played, following = self._unjudged[0], next(iter(self._unjudged[1:]), None)
            if following:
                self._name_a_hand(played, following)
            heard = self._table.ruling_on(played.number)
            if played is latest and played.pressed == "never" and not heard and not self._truth.winner:
                return
            self._results.append((played, judged(self._table, self._unjudged.pop(0), following)))
            if heard:
                self._in_step = not is_wrong(played, heard)
            else:
                self._settle(played)

    def _name_a_hand(self, played: Round, following: Round) -> None:
        """The table answers truly if it is asked whose hand the next reveal's odd one is."""
        if (question := self._table.view.question) and question.note.key == "whose-hand":
            shown = sorted(map(int, re.findall(r"\d", str(dict(question.note.details)["faces"]))))
            owners = [name for name, hand in following.hands.items() if sorted(hand) == shown]
            if owners:
                loser = played.settled[1].player
                self._table.press(commands.NameHand(loser if loser in owners else owners[0]))
                following.helped_s = self._table.now
                self._table.wait(1.5)
                played.hands_named = self._hands_named = self._hands_named + 1

    def _give_faces(self, played: Round) -> None:
        """A table that is in no hurry answers truly when a die is ringed, and the camera learns its dice from that."""
        table = self._table
        while (question := table.view.question) and question.die is not None:
            ringed = next(reading.die for reading in table.view.dice if reading.id == question.die)
            if not (die := _lay_at(table, (ringed.x, ringed.y), played.said_s)):
                return
            table.press(commands.CorrectDie(question.die, die.look.face))
            played.faces_given = True
            table.wait(1.5, or_verdict=True)

    def _settle(self, played: Round) -> None:
        table, verdict = self._table, played.settled[1]
        if played.pressed == "never":
            table.press(moves.EndRound(verdict.player, -1 if verdict.change < 0 else 1))
        else:
            table.press(moves.GiveCount(played.count))
        if self._unjudged:
            self._unjudged[0].helped_s = table.now
            table.wait(1)


def rounds_of(table: SimulatedGame, stays_down: float = 0) -> Iterator[Result]:
    """To the last die, or to a wrong verdict. In a share of the rounds, one cup `stays_down` until the table counts."""
    return _Match(table, stays_down).results()


def play_round(table: SimulatedGame) -> Result:
    return next(rounds_of(table))
