"""Whoever logs the game: one through the page's commands, and one through the panel's buttons."""

import math

from tabletop import rules
from tabletop.panel.logic.controls import Controls
from tabletop.panel.logic.presses import HOLD_S, Edge
from tabletop.rules import SWITCHES


class PageScorer:
    def __init__(self, box):
        self.session, self._phone = box.session, box.host
        with box.feed.running():
            self._run = box.state()["revision"].partition(".")[0]

    def _do(self, what, **details):
        revision = f"{self._run}.{self.session.snapshot.view.revision}"
        response = self._phone.post("/api/do", json={"do": what, "revision": revision, **details})
        assert response.status_code == 204, response.text

    def bid(self, bid):
        self._do("bid", bid=[bid.quantity, bid.face])

    def amend(self, bid):
        self._do("amend-bid", bid=[bid.quantity, bid.face])

    def call(self, kind, caller):
        self._do("call", kind=kind, caller=caller)

    def call_on(self, kind, caller, said):
        self._do("call", kind=kind, caller=caller, bid=[said.bid.quantity, said.bid.face], bidder=said.bidder)

    def count(self, count):
        self._do("count", count=count)

    def undo(self):
        self._do("undo")

    def redo(self):
        self._do("redo")

    def reroll(self):
        self._do("reroll")

    def direction(self, way):
        self._do("direction", way=way)

    def set_hand(self, name, dice):
        self._do("set-hand", name=name, dice=dice)

    def switch(self, switch, value):
        self._do("change-rules", rules={switch: value})

    def join(self, after):
        self._do("join", name="Newcomer", dice=2, after=after)

    def rename(self, name, new_name):
        self._do("rename", name=name, to=new_name)

    def correct_die(self, die, face):
        self._do("correct-die", id=die, face=face)


class PanelScorer:
    """`clock` is a list of one time, which the session reads too."""

    def __init__(self, session, clock):
        self.session, self._clock = session, clock
        self._controls = Controls(session, clock[0])

    @property
    def _game(self):
        return self.session.snapshot.view.game

    def _wait(self, seconds):
        self._controls.tick(self._clock[0])
        self._clock[0] += seconds

    def _press(self, *keys, held=False):
        for key in keys:
            self._wait(1.1)
            self._controls.edge(Edge(key, "down", self._clock[0]))
            self._clock[0] += HOLD_S + 0.01 if held else 0.1
            self._controls.edge(Edge(key, "up", self._clock[0]))

    def _confirm(self):
        if self._controls.output.stage == "confirm":
            self._press("ok")

    def _pick(self, number):
        self._press(str((number - 1) % 6 + 1), held=number > 6)

    def _seat(self, name):
        self._pick(self._game.player(name).seat)

    def _step(self, by):
        self._press(*["plus" if by > 0 else "minus"] * abs(by))

    def _menu(self, *lines):
        self._press("ok", held=True)
        for line in lines:
            self._pick(line)

    def bid(self, bid):
        self._press(str(bid.face))
        self.amend(bid)

    def amend(self, bid):
        self._step(bid.quantity - self._game.standing.bid.quantity)

    def call(self, kind, caller):
        self._press(kind)
        self._seat(caller)

    def call_on(self, kind, caller, said):
        game, bid = self._game, said.bid
        if self.session.snapshot.preferences.calls_only:
            self.call(kind, caller)
            self._press("plus")
            self._step(bid.quantity - math.ceil(game.dice_in_play / 3))
            self._press(str(bid.face))
        else:
            self._press(*[kind] * (1 if game.call else 2), str(bid.face))
            self._step(bid.quantity - game.standing.bid.quantity)
            self._press(kind)
            self._seat(caller)
        if self._controls.output.stage == "bidder":
            self._seat(said.bidder)

    def count(self, count):
        quantity = rules.open_call(self._game)[0].bid.quantity
        self._press("plus")
        self._step(count - quantity)
        self._press("ok")

    def undo(self):
        self._press("undo")
        self._confirm()

    def redo(self):
        self._press("undo", held=True)

    def reroll(self):
        self._menu(3)
        self._confirm()

    def direction(self, way):
        self._press("plus" if way == "right" else "minus")

    def set_hand(self, name, dice):
        self._menu(4, self._game.player(name).seat)
        if dice:
            self._pick(dice)
        else:
            self._step(-self._game.player(name).dice)
            self._press("ok", "ok")

    def switch(self, switch, value):
        self._menu(2, 6, list(SWITCHES).index(switch) + 1, SWITCHES[switch].index(value) + 1)

    def join(self, after):
        self._menu(5, 2, self._game.player(after).seat, 2)
