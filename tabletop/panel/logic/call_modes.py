"""The modes that log a call: who called, what the bid was, and who had made it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from tabletop import rules
from tabletop.panel.display.seat_screens import hold_hint, seat_look
from tabletop.panel.logic.bid_modes import put_to_computer
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.numbers import Number
from tabletop.panel.logic.presses import DIGITS, STEPS, Gestures, holds_for
from tabletop.panel.logic.seat_modes import WhoLost, player_at, seat_gestures
from tabletop.panel.output import Lights, Look, Screen, seat_light, short
from tabletop.referee import commands, moves
from tabletop.rules import Bid, CallKind, Game, Note, RefusedError, note

CALLS: dict[str, CallKind] = {"dudo": "dudo", "calza": "calza"}
PRESUMED_S = 3.0


def _check_allowed(game: Game, kind: CallKind, caller: str | None = None) -> None:
    if why := rules.call_barred(game, kind, caller):
        raise RefusedError.because(why)


def _checked_quantity(quantity: int, game: Game) -> int:
    if not 1 <= quantity <= game.dice_in_play:
        raise RefusedError("bad-quantity", in_play=game.dice_in_play)
    return quantity


def _logged_bid(game: Game) -> Bid:
    return game.standing.bid if game.standing else rules.usual_bid(game, 2)


def _seated_at(key: str, game: Game) -> str:
    return game.acting(player_at(key, game).name).name


def call_pressed(table: PanelContext, kind: CallKind) -> Mode:
    game = table.game
    _check_allowed(game, kind)
    if table.snapshot.preferences.calls_only:
        return AskCaller(kind, None, typing=True)
    if game.call:
        return CorrectBid(kind, game.call.caller, _logged_bid(game))
    turn_is_known = game.under_way and not table.snapshot.view.missed and not game.player(game.in_progress()).computer
    return AskCaller(kind, game.turn if kind == "dudo" and turn_is_known else None)


def _doubts_a_computer(kind: CallKind, caller: str, game: Game) -> bool:
    """A computer player's move is always logged, so there is nothing to type."""
    last = game.passer or (game.standing and game.standing.bidder)
    return bool(kind == "dudo" and last and game.player(last).computer and game.turn == caller and not game.call)


def _log_call(kind: CallKind, caller: str, bid: Bid, table: PanelContext) -> Mode | None:
    """For a bid given at the call. Anybody may have made one that calza is called on, so then the table is asked."""
    game = table.game
    _check_allowed(game, kind, caller)
    possible = rules.bidders(game, kind, caller)
    people = tuple(name for name in possible if not game.player(name).computer)
    logged = game.standing == rules.Said(possible[0], bid)
    # With calls only, a person who is logged as the bidder came with the call that is being corrected.
    as_logged = logged and (possible[0] not in people or not table.snapshot.preferences.calls_only)
    if len(people) > 1 and not as_logged:
        return AskBidder(kind, caller, bid, people)
    table.do(commands.CorrectCall(kind, caller, bid, people[0] if people and not as_logged else None))
    return None


def _doubt_a_pass(kind: CallKind | None, caller: str | None, table: PanelContext) -> None:
    """The pass was not logged, and so it is the player's before the caller."""
    if kind != "dudo" or caller is None:
        raise RefusedError("panel-paso-at-the-call")
    if table.game.passer != (passer := table.game.after(caller, -1)):
        table.do(moves.Pass(passer))
    table.do(moves.MakeCall("dudo", caller))


@dataclass(frozen=True)
class AskCaller(Mode):
    kind: CallKind
    presumed: str | None
    """Who is taken to have called if nobody says otherwise."""
    bid: Bid | None = None
    """The last bid, if it has just been put right."""
    typing: bool = False
    """The bid is to be typed next, whatever has been logged."""

    @property
    def patience(self) -> float:
        return PRESUMED_S if self.presumed else super().patience

    def gestures(self, table: PanelContext) -> Gestures:
        return seat_gestures(table.game)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key.isdigit():
            return self._called_by(_seated_at(key, table.game), table)
        if key == self.kind and not self.typing:
            return CorrectBid(self.kind, None, self.bid or _logged_bid(table.game))
        if key in CALLS:
            opened = call_pressed(table, CALLS[key])
            return replace(self, kind=CALLS[key], presumed=None) if self.bid or self.typing else opened
        if key == "plus":
            return AskCaller(self.kind, None, typing=True)
        if key == "minus":
            return WhoLost.opened(table)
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
        game, view = table.game, table.snapshot.view
        _check_allowed(game, self.kind, caller)
        if game.player(caller).computer:
            raise RefusedError("computer-plays-itself", name=caller)
        if self.typing and not _doubts_a_computer(self.kind, caller, game):
            return TypeBid(self.kind, caller)
        if self.bid:
            return _log_call(self.kind, caller, self.bid, table)
        out_of_turn = self.kind == "dudo" and caller not in rules.callers(game, "dudo")
        turn_is_unknown = view.missed and not view.bids_afresh
        if not game.under_way or (out_of_turn and not turn_is_unknown):
            return CorrectBid(self.kind, caller, _logged_bid(game))
        table.do(moves.MakeCall(self.kind, caller))
        return None

    def look(self, table: PanelContext) -> Look:
        game = table.game
        bid = None if self.typing else self.bid or (game.standing.bid if game.standing else None)
        asked = note("panel-who-calls", call=self.kind)
        head = note("panel-who-calls-bid", call=self.kind, bid=bid) if bid else asked
        if game.passer and self.kind == "dudo" and not (self.typing or self.bid):
            head = note("panel-who-doubts")
        people = [player for player in game.playing if not player.computer]
        no_call = () if game.call or self.presumed else (note("panel-lost-key"),)
        return replace(seat_look("caller", head, asked, game, people, self.presumed, *no_call), figure=bid)


@dataclass(frozen=True)
class AskBidder(Mode):
    kind: CallKind
    caller: str
    bid: Bid
    bidders: tuple[str, ...]
    """The presumed one is first."""

    @property
    def patience(self) -> float:
        return PRESUMED_S

    def gestures(self, table: PanelContext) -> Gestures:
        return seat_gestures(table.game)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in CALLS:
            return call_pressed(table, CALLS[key])
        if key.isdigit():
            table.do(commands.CorrectCall(self.kind, self.caller, self.bid, _seated_at(key, table.game)))
        elif key != "undo":
            self.expire(table)
        return None

    def expire(self, table: PanelContext) -> None:
        table.do(commands.CorrectCall(self.kind, self.caller, self.bid, self.bidders[0]))

    def look(self, table: PanelContext) -> Look:
        game = table.game
        offered = [player for player in game.playing if player.name in self.bidders]
        asked = note("panel-who-bid", bid=self.bid)
        look = seat_look("bidder", asked, asked, game, offered, self.bidders[0])
        return replace(look, lights={**look.lights, "palifico": "blink"}, figure=self.bid)


def _bid_look(
    stage: str, kind: CallKind | None, caller: str | None, game: Game, asked: Note, big: str, *hints: Note
) -> Look:
    lights: Lights = {"palifico": "blink"}
    head = note("panel-call-alone", call=kind) if kind else note("panel-for-the-computer")
    if caller:
        lights[seat_light(game, caller)] = "on"
        head = note("panel-call-by", call=kind, caller=caller)
    return Look(stage, Screen(head, (asked,), big, hints), lights, (asked,))


@dataclass(frozen=True)
class CorrectBid(Mode):
    """The logged bid, changed a part at a time."""

    kind: CallKind
    caller: str | None
    bid: Bid

    @property
    def takes_paso(self) -> bool:
        return True

    def gestures(self, table: PanelContext) -> Gestures:
        return Gestures(holds_for(range(table.game.dice_in_play + 1)))

    def press(self, key: str, table: PanelContext) -> Mode | None:
        game = table.game
        if key == "paso":
            _doubt_a_pass(self.kind, self.caller, table)
            return None
        if key in DIGITS:
            return replace(self, bid=replace(self.bid, face=int(key)))
        if key in STEPS or key.isdigit():
            quantity = self.bid.quantity + STEPS[key] if key in STEPS else int(key)
            return replace(self, bid=replace(self.bid, quantity=_checked_quantity(quantity, game)))
        if key in CALLS:
            _check_allowed(game, CALLS[key])
            return AskCaller(CALLS[key], None, self.bid)
        if key != "ok":
            return None
        # A corrected bid may mean missed turns, so the seat on turn is not presumed.
        return (
            _log_call(self.kind, self.caller, self.bid, table) if self.caller else AskCaller(self.kind, None, self.bid)
        )

    def look(self, table: PanelContext) -> Look:
        asked, keys = note("panel-last-bid"), note("panel-correct-keys")
        look = _bid_look("correct", self.kind, self.caller, table.game, asked, short(self.bid), keys)
        return replace(look, prompt=(note("panel-last-bid-was", bid=self.bid),), figure=self.bid)


@dataclass(frozen=True)
class TypeBid(Mode):
    """The bid as it is said: its quantity, then its face, which logs the call.

    With no call, it is the bid that a computer player has to answer.
    """

    kind: CallKind | None = None
    caller: str | None = None
    quantity: Number | None = None
    shorter: Bid | None = None
    """After `1` `2`, the other thing that may be meant: one two, and not twelve of something."""

    @property
    def takes_paso(self) -> bool:
        return True

    def gestures(self, table: PanelContext) -> Gestures:
        most = table.game.dice_in_play
        if self.quantity is None:
            return Gestures(holds_for(range(most + 1)))
        digits = self.quantity.next_digits(most)
        return Gestures(holds_for(map(int, digits)), digits)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        game, typed = table.game, self.quantity
        if key == "paso":
            _doubt_a_pass(self.kind, self.caller, table)
            return None
        if key in CALLS:
            _check_allowed(game, CALLS[key])
            return AskCaller(CALLS[key], None, typing=True)
        if key == "undo":
            return TypeBid(self.kind, self.caller) if typed else None
        if key == "ok" and self.shorter:
            return self._log(self.shorter, table)
        if key == "ok" and typed:
            return TypeBid(self.kind, self.caller, Number(typed.value))
        if key == "ok":
            raise RefusedError("panel-quantity-first")
        if typed is None:
            return self._begun(key, game)
        if key in STEPS or key in typed.next_digits(game.dice_in_play):
            quantity = typed.after(key, game.dice_in_play)
            _checked_quantity(quantity.value, game)
            return TypeBid(self.kind, self.caller, quantity, Bid(typed.value, int(key)) if key in DIGITS else None)
        if key not in DIGITS:
            raise RefusedError("no-such-face", face=int(key))
        return self._log(Bid(typed.value, int(key)), table)

    def _log(self, bid: Bid, table: PanelContext) -> Mode | None:
        return (
            _log_call(self.kind, self.caller, bid, table) if self.kind and self.caller else put_to_computer(bid, table)
        )

    def _begun(self, key: str, game: Game) -> TypeBid:
        """`+` starts at a third of the dice, near where most rounds end, and `-` just short of it."""
        third = math.ceil(game.dice_in_play / 3)
        quantity = Number(third - (key == "minus")) if key in STEPS else Number(int(key), len(key) == 1)
        _checked_quantity(quantity.value, game)
        return replace(self, quantity=quantity)

    def look(self, table: PanelContext) -> Look:
        game, typed = table.game, self.quantity
        if typed is None:
            hints = hold_hint(range(game.dice_in_play + 1)) or (note("panel-type-number"),)
            hints += (note("panel-paso-hint"),) if self.kind == "dudo" and rules.passers(game) else ()
            return _bid_look("typing", self.kind, self.caller, game, note("panel-bid-quantity"), "?×?", *hints)
        hint = note("panel-or-ok-for", bid=self.shorter) if self.shorter else note("panel-face-logs")
        look = _bid_look("typing", self.kind, self.caller, game, note("panel-bid-face"), f"{typed.value}×?", hint)
        prompt = note("panel-typed-quantity", count=typed.value), *([hint] if self.shorter else ())
        return replace(look, prompt=prompt, figure=typed.value)
