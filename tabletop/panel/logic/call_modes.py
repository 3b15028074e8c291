"""The modes around a call: who called, what the bid really was, and the count."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tabletop import rules
from tabletop.panel.display.game_screens import call_head, call_lights, closeup
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import DIGITS, STEPS
from tabletop.panel.output import Lights, Look, Screen, seat_light, short
from tabletop.referee import commands, moves
from tabletop.rules import Bid, CallKind, Game, RefusedError, note

CALLS: dict[str, CallKind] = {"dudo": "dudo", "calza": "calza"}
CALLER_S = 3.0


def _check_allowed(game: Game, kind: CallKind) -> None:
    """Refuse at once a call that these rules allow to nobody, whatever the bids were."""
    turn = game.in_progress()
    game = rules.catch_up(replace(game, call=None), Bid(1, 2), game.after(turn, -1))
    try:
        rules.make_call(game, kind, game.after(turn) if kind == "calza" and game.rules.calza == "not-next" else turn)
    except RefusedError as refusal:
        raise RefusedError("no-calza-heads-up") if refusal.why.key == "own-bid" else refusal from None


def _logged_bid(game: Game) -> Bid:
    return game.standing.bid if game.standing else rules.usual_bid(game, 2)


def call_pressed(game: Game, kind: CallKind) -> Mode:
    _check_allowed(game, kind)
    if game.call:
        return CorrectBid(kind, game.call.caller, _logged_bid(game))
    return AskCaller(kind, game.turn if kind == "dudo" and game.standing else None)


@dataclass(frozen=True)
class AskCaller(Mode):
    kind: CallKind
    presumed: str | None
    """Who is taken to have called if nobody says otherwise."""
    bid: Bid | None = None
    """The last bid, if it has just been put right."""

    @property
    def patience(self) -> float:
        return CALLER_S if self.presumed else super().patience

    def press(self, key: str, table: PanelContext) -> Mode | None:
        game = table.game
        if key in DIGITS:
            seated = {player.seat: player.name for player in game.players}
            if int(key) not in seated:
                raise RefusedError("panel-empty-seat", seat=int(key))
            return self._called_by(game.acting(seated[int(key)]).name, table)
        if key == self.kind:
            return CorrectBid(self.kind, None, self.bid or _logged_bid(game))
        if key in CALLS:
            return replace(self, kind=CALLS[key], presumed=None) if self.bid else call_pressed(game, CALLS[key])
        if key == "ok" and self.presumed:
            return self._called_by(self.presumed, table)
        if key == "undo":
            return None
        raise RefusedError("panel-seat-first")

    def expire(self, table: PanelContext) -> None:
        if self.presumed:
            self._called_by(self.presumed, table)
        else:
            super().expire(table)

    def _called_by(self, caller: str, table: PanelContext) -> Mode | None:
        game = table.game
        if self.bid:
            table.do(commands.CorrectCall(self.kind, caller, self.bid))
        elif game.standing is None or (self.kind == "dudo" and caller != game.turn):
            return CorrectBid(self.kind, caller, _logged_bid(game))
        else:
            table.do(moves.MakeCall(self.kind, caller))
        return None

    def look(self, table: PanelContext) -> Look:
        game = table.game
        lights: Lights = {
            seat_light(game, player.name): "blink" if self.presumed in (None, player.name) else "on"
            for player in game.playing
        }
        asked = note("panel-who-calls", call=self.kind)
        seats = tuple(note("panel-seat", seat=player.seat, name=player.name) for player in game.playing)
        foot = note("panel-presumed", name=self.presumed) if self.presumed else note("panel-press-seat")
        head = note("panel-who-calls-bid", call=self.kind, bid=self.bid or _logged_bid(game))
        screen = Screen(head if self.bid or game.standing else asked, (note("panel-run", parts=seats),), foot=(foot,))
        return Look("caller", screen, lights, (asked,), self.bid)


@dataclass(frozen=True)
class CorrectBid(Mode):
    kind: CallKind
    caller: str | None
    bid: Bid

    def press(self, key: str, table: PanelContext) -> Mode | None:
        game = table.game
        if key in DIGITS:
            return replace(self, bid=replace(self.bid, face=int(key)))
        if key in STEPS:
            quantity = max(1, min(self.bid.quantity + STEPS[key], game.dice_in_play))
            if quantity == self.bid.quantity:
                raise RefusedError("bad-quantity", in_play=game.dice_in_play)
            return replace(self, bid=replace(self.bid, quantity=quantity))
        if key in CALLS:
            _check_allowed(game, CALLS[key])
            return AskCaller(CALLS[key], None, self.bid)
        if key == "ok" and self.caller is None:
            # A corrected bid may mean missed turns, so the seat on turn is not presumed.
            return AskCaller(self.kind, None, self.bid)
        if key == "ok" and self.caller:
            table.do(commands.CorrectCall(self.kind, self.caller, self.bid))
        return None

    def look(self, table: PanelContext) -> Look:
        lights: Lights = {"palifico": "blink"}
        head = note("panel-call-alone", call=self.kind)
        if self.caller:
            lights[seat_light(table.game, self.caller)] = "on"
            head = note("panel-call-by", call=self.kind, caller=self.caller)
        screen = Screen(head, (note("panel-last-bid"),), short(self.bid), (note("panel-correct-keys"),))
        return Look("correct", screen, lights, (note("panel-last-bid-was", bid=self.bid),), self.bid)


@dataclass(frozen=True)
class EnterCount(Mode):
    count: int

    @classmethod
    def opened_by(cls, key: str, game: Game) -> EnterCount:
        """`+` starts at the least count that makes the bid, and `-` just short of it."""
        return cls(min(_logged_bid(game).quantity - (key == "minus"), game.dice_in_play))

    @property
    def patience(self) -> float:
        return 60

    def press(self, key: str, table: PanelContext) -> Mode | None:
        game = table.game
        if key in STEPS or key in DIGITS:
            count = self.count + STEPS[key] if key in STEPS else int(key)
            if not 0 <= count <= game.dice_in_play:
                raise RefusedError("bad-count", in_play=game.dice_in_play)
            return EnterCount(count)
        if key in CALLS:
            return call_pressed(game, CALLS[key])
        if key == "ok":
            table.do(moves.GiveCount(self.count))
        return None

    def look(self, table: PanelContext) -> Look:
        game = table.game
        face = _logged_bid(game).face
        asked = note("panel-how-many-wild" if len(game.matching_faces(face)) > 1 else "panel-how-many", face=face)
        screen = Screen(call_head(game), (asked,), str(self.count), (note("panel-count-keys"),))
        lights: Lights = {**call_lights(game), "lose": "on", "gain": "on"}
        return Look("count", screen, lights, (asked, note("panel-count-is", count=self.count)), self.count)


@dataclass(frozen=True)
class NotADie(Mode):
    """OK alone could be taken for "yes, that face", so striking a die out takes a second OK."""

    die: int

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS:
            return EnterCount.opened_by(key, table.game)
        if key in CALLS:
            return call_pressed(table.game, CALLS[key])
        if key != "undo":
            table.do(commands.CorrectDie(self.die, int(key) if key in DIGITS else None))
        return None

    def look(self, table: PanelContext) -> Look:
        asked = note("panel-not-a-die")
        screen = Screen(call_head(table.game), (asked,), closeup=closeup(table.snapshot, self.die))
        return Look("not-a-die", screen, {**call_lights(table.game), "lose": "blink"}, (asked,))
