"""One seeded game, played cleanly on a bare referee and clumsily on a live session."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np

from tabletop import rules
from tabletop.bots.opponents import choose
from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Report
from tabletop.rules import FACES, SWITCHES, Bid, Rules, Said
from tests.history.games import readings

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo")


class ClumsyGame:
    """Every slip is checked to have changed the live game, so that one which was refused cannot pass for mended."""

    def __init__(self, scorer, players, seed, calls_only):
        self.scorer, self.session, self.calls_only = scorer, scorer.session, calls_only
        self.random, self.clean, self.slips = random.Random(seed), Referee(), Counter()
        self.on_page = hasattr(scorer, "rename")
        dice = tuple(self.random.randint(1, 3 if players < 6 else 1) for _ in range(players))
        self.start = moves.Start(NAMES[:players], Rules(direction="opener"), dice)

    @property
    def live(self):
        return self.session.snapshot.view.game

    def play(self):
        self.session.prefer(calls_only=self.calls_only)
        self.clean.do(self.start)
        self.session.do(self.start)
        while not self.clean.log.game.winner:
            self._round()
            assert self.live == self.clean.log.game
        if self.on_page:
            self._misnamed()

    def _slip(self, kind, action, *arguments):
        before = self.session.log.steps
        action(*arguments)
        assert self.session.log.steps != before, kind
        self.slips[kind] += 1

    def _round(self):
        game, chance = self.clean.log.game, self.random
        hands = {player.name: chance.choices(FACES, k=player.dice) for player in game.playing}
        spoken = Referee(self.clean.log)
        while not (game := spoken.log.game).call:
            spoken.do(choose(game, game.turn, hands[game.turn], chance))
        # The page can give the direction late; on the panel those keys change the bid by then.
        late = game.direction == "right" and self.on_page and not self.calls_only and chance.random() < 0.5
        if game.direction == "right":
            self.clean.do(moves.SetDirection("right"))
            if not late:
                self.scorer.direction("right")
        for said in () if self.calls_only else game.bids:
            self._bid(said.bid, wrongly=said is game.standing and not late and chance.random() < 0.4)
            if late:
                self._slip("late direction", self.scorer.direction, "right")
                late = False
            self._stray()
        if self.calls_only:
            self._stray()
            self.clean.do(moves.PlaceBid(game.standing.bid, game.standing.bidder))
        self.clean.do(moves.MakeCall(game.call.kind, game.call.caller))
        self._call(game.call, game.standing)
        self._settle(hands, game.call, game.standing)

    def _bid(self, bid, wrongly):
        """A bid logged `wrongly` is left for the call to mend."""
        self.clean.do(moves.PlaceBid(bid))
        others = [other for other in rules.legal_bids(self.live) if other != bid]
        on_its_face = [other for other in others if other.face == bid.face]
        luck = self.random.random()
        if wrongly and others:
            self._slip("wrong bid, mended at the call", self.scorer.bid, self.random.choice(others))
        elif luck < 0.25 and on_its_face:
            self._slip("wrong quantity", self.scorer.bid, self.random.choice(on_its_face))
            self.scorer.amend(bid)
        else:
            if luck < 0.5 and others:
                self._slip("wrong bid, undone", self.scorer.bid, self.random.choice(others))
                self.scorer.undo()
            self.scorer.bid(bid)

    def _stray(self):
        """Something that should not have been touched at all."""
        game, scorer, choice = self.live, self.scorer, self.random.choice
        player, switch = choice(game.playing), choice(["calza", "palifico", "wild-ones"])
        kind = choice(["hand", "rule", "reroll", "join", "call", "undo", "name", None, None, None])
        if kind == "hand":
            wrong = choice([dice for dice in range(len(game.playing) == 2, 4) if dice != player.dice])
            self._slip("hand", scorer.set_hand, player.name, wrong)
            scorer.set_hand(player.name, player.dice)
        elif kind == "rule":
            self._slip("rule", scorer.switch, switch, SWITCHES[switch][1])
            scorer.switch(switch, SWITCHES[switch][0])
        elif kind == "reroll":
            self._slip("reroll", scorer.reroll)
            scorer.undo()
        elif kind == "join" and len(game.players) < rules.MOST_PLAYERS:
            self._slip("join", scorer.join, player.name)
            scorer.undo()
        elif kind == "call" and game.bids:
            self._slip("stray call", scorer.call, "dudo", game.turn)
            scorer.undo()
        elif kind == "undo" and game.bids:
            self._slip("stray undo", scorer.undo)
            scorer.redo()
        elif kind == "name" and self.on_page:
            self._misnamed()

    def _misnamed(self):
        name = self.random.choice(self.live.players).name
        self._slip("name", self.scorer.rename, name, "Typo")
        self.scorer.rename("Typo", name)

    def _call(self, call, said):
        """It may leave the wrong call open."""
        game, scorer, luck = self.live, self.scorer, self.random.random()
        others = [player.name for player in game.playing if player.name not in (call.caller, said.bidder)]
        if luck < 0.4 and others and (self.calls_only or game.standing == said):
            caller = self.random.choice(others)
            bid = Bid(self.random.randint(1, game.dice_in_play), said.bid.face) if self.calls_only else said.bid
            wrong = Said(rules.bidders(game, call.kind, caller)[0], bid)
            self._slip("wrong caller", scorer.call_on, call.kind, caller, wrong)
        elif self.calls_only or (luck < 0.7 and game.standing != said):
            scorer.call_on(call.kind, call.caller, said)
        else:
            scorer.call(call.kind, call.caller)

    def _show(self, dice):
        report = Report(self.session.context, dice, waited=True, paused=True)
        self.session.see(report, np.zeros((8, 8, 3), np.uint8), {})

    def _settle(self, hands, call, said):
        dice, scorer, chance = readings(hands), self.scorer, self.random
        by_camera, is_wrong = chance.random() < 0.6, (self.live.call, self.live.standing) != (call, said)
        if by_camera:
            self.clean.see(Report(self.clean.context, dice, waited=True, paused=True))
        if is_wrong and by_camera and chance.random() < 0.5:
            self._slip("verdict on the wrong call", self._show, dice)
            scorer.undo()
            scorer.call_on(call.kind, call.caller, said)
            return
        if is_wrong:
            scorer.call_on(call.kind, call.caller, said)
        if by_camera and self.on_page and chance.random() < 0.6:
            die = chance.choice(dice)
            face = die.die.face % len(FACES) + 1
            misread = replace(die, die=replace(die.die, chances=tuple(float(face == other) for other in FACES)))
            self._slip("misread die", self._show, tuple(misread if other is die else other for other in dice))
            self._misnamed()
            scorer.correct_die(die.id, die.die.face)
        elif by_camera:
            self._show(dice)
        else:
            count = rules.count_faces(self.live, [reading.die.face for reading in dice])
            self.clean.do(moves.GiveCount(count))
            if chance.random() < 0.5:
                self._slip("wrong count", scorer.count, (count + 1) % (len(dice) + 1))
                scorer.undo()
            scorer.count(count)
