"""A seeded table that plays on, and now and then does anything else, legal or not."""

import random
from contextlib import suppress
from dataclasses import replace

from tabletop import rules
from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Doubt, Report, Unsettled
from tabletop.rules import MOST_PLAYERS, SWITCHES, Bid, RefusedError
from tests.referee.bench import readings

NAMES = [
    *("Ana", "Mary Ann", "Cy, Jr.", "#1", '"', 'Al "Ace" B', "“curly”", "Jose\u0301", "李雷", "👨\u200d👩\u200d👧"),
    *("3", "after", "to", "by", "a 3 after b", "x to y", "two\nlines", " spaced  out ", "{name}", "\ufeffz", "a=b"),
]


class Party:
    def __init__(self, seed, house, referee=Referee):
        self.random = random.Random(f"{seed} {house}")
        self.referee = referee()
        names = self.random.sample(NAMES, 2 + seed % (MOST_PLAYERS - 1))
        hands = tuple(self.random.choice((1, 2, 5) if house == "dudo" else (1, 2, 3)) for _ in names)
        switched = rules.preset(house).switched([("direction", self.random.choice(SWITCHES["direction"]))])
        self.start = moves.Start(tuple(names), switched, hands, self.random.choice(names))
        self.events = self.referee.do(self.start)

    @property
    def game(self):
        return self.referee.log.game

    def _dice(self):
        roll = self.random.randint
        number = self.game.dice_in_play + self.random.choice([0, 0, 0, 0, -1, -2, 1])
        faces = [roll(1, 6) for _ in range(number)]
        dice = readings(" ".join(f"{face}/{face % 6 + 1}" if not roll(0, 15) else str(face) for face in faces))
        if self.game.doubted:
            return tuple(replace(reading, owner=self.game.doubted) for reading in dice[:5])
        return tuple(reading if roll(0, 30) else replace(reading, in_play=0.5) for reading in dice)

    def _unlogged(self, name):
        """The camera's word that the round is over."""
        choice, bids = self.random.choice, self.random.randint(0, len(self.game.bids))
        unsettled = Unsettled(bids, (), *choice([(None, 0), (None, 0), (None, 0), (name, -1), (name, 1)]))
        doubt = choice([None, None, *(Doubt(1, kind, self._dice()[:2]) for kind in ("who-lost", "whose-hand"))])
        tally = () if self.game.call else choice([(), self._dice()])
        return Report(self.referee.context, tally=tally, unsettled=choice([unsettled] * 4 + [None]), doubt=doubt)

    def sensible(self):
        game, choice = self.game, self.random.choice
        if game.call:
            shown = game.player(game.doubted).dice if game.doubted else game.dice_in_play
            return moves.ShowFaces(tuple(self.random.randint(1, 2 if game.doubted else 6) for _ in range(shown)))
        if not rules.pass_refusal(game) and self.random.random() < 0.5:
            return moves.Pass()
        if game.rules.direction == "opener" and not game.under_way and self.random.random() < 0.4:
            return moves.SetDirection(choice(["left", "right", "right"]))
        bids = sorted(rules.legal_bids(game), key=lambda bid: bid.quantity)[:8]
        if bids and (not game.standing or self.random.random() < 0.6):
            return moves.PlaceBid(choice(bids))
        return moves.MakeCall("dudo")

    def anything(self):
        game, choice, roll = self.game, self.random.choice, self.random.randint
        names = [player.name for player in game.players]
        name, stranger = choice([*names, names[0].upper(), "Nobody"]), choice([*NAMES, "", "x" * 25])
        bid, kind, switch = Bid(roll(0, 8), roll(1, 7)), choice(["dudo", "calza"]), choice(list(SWITCHES))
        either = [commands.Undo(), moves.SetHand(name, roll(0, 6)), commands.CorrectCall(kind, name, bid)]
        either += [moves.Rename(name, stranger), commands.CorrectDie(roll(-1, 5), choice([None, 1, 4, 7]))]
        either += [moves.ChangeRules(((switch, choice([*SWITCHES[switch], "maybe"])),))]
        either += [choice([moves.Reroll(), moves.Leave(name), moves.GiveCount(roll(0, 9)), moves.PlaceBid(bid)])]
        either += [choice([moves.EndRound(name, -1), moves.EndRound(name, 1), commands.NameHand(name)])]
        either += [self._unlogged(name), self._unlogged(name)]
        if (question := self.referee.view().question) and question.answers:
            either += [choice(question.answers).command] * 2
        if game.rules.paso:
            either += [choice([moves.Pass(), moves.Pass(name)]), moves.JudgePass(choice([True, False]))]
        if game.roll > 6 and not roll(0, 9):
            either += [moves.EndNow()]
        if game.call:
            doubted = self._dice()[: choice([0, 0, 0, 2])]
            seen = Report(self.referee.context, self._dice(), roll(0, 2) > 0, roll(0, 3) == 0, doubted)
            also = [seen] * 5 + [commands.Judge(self._dice()), commands.AddDie(roll(0, 6)), commands.TrustCamera()]
            also += [
                commands.Deny(),
                commands.Judge(self._dice()[:3], name),
                moves.GiveCount(roll(0, 3)),
                commands.SayInPlay((1, 2), False),
            ]
        else:
            also = [moves.PlaceBid(bid, name), commands.AmendBid(bid), *[moves.MakeCall(kind, name)] * 3]
            also += [moves.Join(stranger, roll(0, 5), name), moves.Reseat(tuple(self.random.sample(names, len(names))))]
            also += [moves.SetDirection(choice(["left", "right"]))]
        actions = [*either, *also, choice([True, False, False])]
        arrangements = [
            move for move in (*actions, moves.SetHand(name, roll(0, 2))) if isinstance(move, moves.Arrangement)
        ]
        actions += [commands.Arrange(tuple(self.random.sample(arrangements, size))) for size in (1, 1, 1, 2)]
        return choice([*actions, commands.Redo(), commands.CorrectCall(kind, name, bid, choice(names))])

    def next_action(self):
        """A command, a camera's report, or whether to hold."""
        return self.anything() if self.random.random() < (0.8 if self.game.call else 0.4) else self.sensible()

    def take(self, action):
        if isinstance(action, bool):
            events = self.referee.hold(action)
        else:
            events = self.referee.see(action) if isinstance(action, Report) else self.referee.do(action)
        self.events += events
        return events

    def play(self, actions):
        """Yields the events of each action that was not refused."""
        for _ in range(actions):
            with suppress(RefusedError):
                yield self.take(self.next_action())
            if self.game.winner:
                return
