"""One whole round of a simulated game, and what the referee made of it compared with the truth."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from benchmarks.figures import QUESTION_GRACE_S
from benchmarks.simulated_game import SimulatedGame
from tabletop import rules
from tabletop.referee import commands, moves
from tabletop.rules import CallKind, Game, Note, RefusedError
from tabletop.sim.scene import Die, Scene

Outcome = Literal["unaided", "rightly asked", "asked", "silent", "miscounted", "wrong"]
_TRUTH_GAP_S = 1 / 6
_PATIENCE_S = 4


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    """A right verdict is "asked" too, if a question stood more than a second after the dice had been seen."""
    delay_s: float | None
    """To the verdict, from the later of the press and the time when the last die to show had been seen."""
    silence_s: float
    """From the later of the press and the last cup's coming up, to the first question or the verdict."""
    said_s: float
    seen_s: float
    call: CallKind
    face: int
    hidden: int
    """How many dice never lay whole and still in view."""
    asked: tuple[Note, ...]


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


def _edge_call(table: SimulatedGame) -> tuple[int, int, CallKind]:
    """A bid that just holds or just fails, so that one misread die turns the verdict."""
    face, rng = table.rng.randint(1, 6), table.rng
    quantity = max(1, min(table.game.dice_in_play, table.matching(face) + rng.randint(0, 1)))
    try:
        rules.make_call(rules.catch_up(table.game, rules.Bid(quantity, face), table.game.bidding()), "calza")
    except RefusedError:
        return quantity, face, "dudo"
    return quantity, face, "calza" if rng.random() < 0.15 else "dudo"


def _bidding(table: SimulatedGame) -> None:
    people, rng = table.people, table.rng
    table.wait_until(people.peek(table.now) - 1)
    if not people.habits.last_bid_only:
        table.bid(1, 2)
    for _ in range(rng.randint(1, 4)):
        people.fidget(table.now)
        table.wait(rng.uniform(0.8, 2))


def _outcome_of(called: Game, count: int) -> tuple[str, int]:
    verdict = rules.settle(called, count)[1]
    return verdict.player, verdict.change


def play_round(table: SimulatedGame, stays_down: bool = False) -> Result:
    """From cups down to cups down again. With `stays_down`, one player does not lift until the table counts."""
    people, rng, habits = table.people, table.rng, table.people.habits
    _bidding(table)
    quantity, face, kind = _edge_call(table)
    count, matching = table.matching(face), table.game.matching_faces(face)
    if not habits.last_bid_only:
        table.bid(quantity, face)
        table.wait(rng.uniform(0.5, 2))
    said, slow = table.now, rng.choice(people.playing) if stays_down else None
    lifted = people.lift(said + 0.3, rng.randrange(len(table.players)), but=slow)
    counted = people.count(matching, lifted + rng.uniform(0.3, 1))
    table.wait(rng.uniform(2, 4) if rng.random() < habits.late_press else rng.uniform(0.2, 0.9))
    if habits.last_bid_only:
        table.bid(quantity, face)
        table.wait(0.8)
    table.call(kind)
    called, end = table.game, max(table.now, counted, people.free_at) + _PATIENCE_S
    table.wait_until(end, or_verdict=True)
    result = _judge(table, called, count, said, lifted, end)
    table.wait_until(max(counted, people.free_at))
    if result.outcome == "wrong":
        table.press(commands.Undo())
    if table.game.call:
        table.press(moves.GiveCount(count))
    table.wait_until(people.lift(table.now + rng.uniform(0.5, 1.5)))
    table.pay()
    if not table.game.winner:
        table.shake()
    return result


def _judge(table: SimulatedGame, called: Game, count: int, said: float, lifted: float, end: float) -> Result:
    heard, (standing, call) = table.heard, rules.open_call(called)
    assert heard.called_s is not None
    seen = _first_seen(table.scene, {die for p in table.players if p.lifted for die in p.hand}, said, end)
    seen_s, hidden = max(seen.values(), default=end), called.dice_in_play - len(seen)
    least = sum(die.look.face in called.matching_faces(standing.bid.face) for die in seen)
    decidable = len({_outcome_of(called, least + more) for more in range(hidden + 1)}) == 1
    spans = pairwise([*heard.questions, (math.inf, None)])
    needless = any(question and until > seen_s + QUESTION_GRACE_S for (_, question), (until, _) in spans)
    outcome: Outcome
    if not (ruling := heard.ruling):
        outcome = "silent" if not table.view.question else "asked" if decidable else "rightly asked"
    elif _outcome_of(called, ruling.verdict.count) != _outcome_of(called, count):
        outcome = "wrong"
    elif not ruling.verdict.count <= count <= ruling.verdict.count + ruling.unseen:
        outcome = "miscounted"
    else:
        outcome = "asked" if needless and not hidden else "unaided"
    spoke = heard.questions[0][0] if heard.questions else heard.ruled_s or end
    return Result(
        outcome,
        None if heard.ruled_s is None else max(0, heard.ruled_s - max(seen_s, heard.called_s)),
        max(0, spoke - max(lifted, heard.called_s)),
        said,
        seen_s,
        call.kind,
        standing.bid.face,
        hidden,
        tuple(table.asked),
    )
