"""What the referee is told of the rounds as they stand, and what is done with the table's answers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.arrays import Picture
from tabletop.reveal import cycle, losers
from tabletop.reveal import thresholds as t
from tabletop.reveal.hands import FoundHands, Hand
from tabletop.reveal.identity import Followed
from tabletop.reveal.report import Doubt, DoubtKind, Reading, Report, RoundContext, Unsettled
from tabletop.reveal.ring_places import shown_apart
from tabletop.reveal.roll import Roll
from tabletop.reveal.rounds import Call, Rounds
from tabletop.reveal.tracks import Track
from tabletop.reveal.viewpoint import Viewpoint

_DOUBT_IDS = itertools.count(1)
_Round = tuple[Unsettled | None, Doubt | None, FoundHands | None]


class Reporter:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds, self._context = rounds, rounds.context
        self._viewpoint = Viewpoint()
        self._doubted: list[Followed] = []
        self._doubt_ids: dict[tuple[DoubtKind, object], int] = {}
        self._hands_asked: dict[int, complex] = {}
        """Where each hand lay whose player was asked for, by the doubt's id."""
        self._endings_asked: dict[Roll, tuple[Doubt, list[losers.Ending]]] = {}
        """For a round that turns on whose a hand is: the question, and the endings that its answer chooses from."""
        self.crops: dict[int, Picture] = {}
        """Of the dice in the last report, by their ids."""

    def take_answers(self, context: RoundContext) -> None:
        before, self._context, rounds = self._context, context, self._rounds
        if context.vouched != before.vouched:
            for die in self._doubted:
                die.first.vouched = True
        if context.denied != before.denied:
            rounds.roll.arrivals.leave_out(self._doubted)
        replies = {answer.doubt: answer.reply for answer in context.answers}
        rounds.seats.tell([(at, str(replies[asked])) for asked, at in self._hands_asked.items() if asked in replies])
        call = rounds.call
        if call and call.in_doubt and (reply := self._reply(self._doubt("last-reveal", call.at))) is not None:
            rounds.decide(call, call.before if reply else call.after)

    def _doubt(self, kind: DoubtKind, about: object, dice: tuple[Reading, ...] = ()) -> Doubt:
        if (kind, about) not in self._doubt_ids:
            self._doubt_ids[kind, about] = next(_DOUBT_IDS)
        return Doubt(self._doubt_ids[kind, about], kind, dice)

    def _reply(self, doubt: Doubt) -> bool | str | None:
        return next((answer.reply for answer in self._context.answers if answer.doubt == doubt.id), None)

    def _whose(self, hand: Hand) -> Doubt:
        doubt = self._doubt("whose-hand", hand.lift.core[0].first.id, self._readings([hand]))
        self._hands_asked[doubt.id] = hand.lift.middle
        return doubt

    def report(self, viewpoint: Viewpoint, now: float) -> Report:
        self._viewpoint, self._doubted, self.crops = viewpoint, [], {}
        rounds, call = self._rounds, self._rounds.call
        if call and not call.roll:
            dice = self._readings(call.before.hands().certain) if call.before and call.in_doubt else ()
            waited = now - call.at >= t.ASK_EMPTY_S
            doubt = self._doubt("last-reveal", call.at, dice) if call.in_doubt else None
            return Report(self._context, waited=waited, paused=waited, doubt=doubt)
        unsettled, doubt, found = self._oldest_round(now)
        report = self._of_call(call, call.roll, now) if call and call.roll else self._of_no_call(found, now)
        if rounds.unsettled and call and call.roll is not rounds.unsettled[0] and not doubt:
            report = replace(report, waited=False, doubt=None)  # a short hand is no fault until the loser is known
        return replace(report, unsettled=unsettled, doubt=doubt or report.doubt)

    def _oldest_round(self, now: float) -> _Round:
        """The round that the referee is behind by, with the next reveal's hands if they show how it ended."""
        rounds = self._rounds
        if not rounds.unsettled or (rounds.call and rounds.call.roll is rounds.unsettled[0]):
            return None, None, None
        roll = rounds.unsettled[0]
        after, shown = rounds.after(roll), roll.hands()
        unsettled = Unsettled(roll.bids, self._readings(shown.hands) if shown.complete else ())
        endings = losers.endings(roll, after, now)
        if as_asked := self._as_already_asked(roll, unsettled, endings):
            return as_asked
        at_odds = any(losers.has_another_explanation(ending, roll, after) for ending in endings)
        doubtful = roll.disputed or at_odds
        endings = endings if any(ending.likely for ending in endings) else []
        agreed = len({frozenset(die for hand in each.found.hands for die in hand.counted) for each in endings}) == 1
        found = endings[0].found if agreed and not doubtful else None
        if endings and all(losers.plain_by_now(ending, roll, after, now) for ending in endings):
            hands = {ending.hand.lift.core[0].first if ending.hand else None for ending in endings}
            played_on = rounds.call or self._context.bids > roll.bids
            needs_no_verdict = played_on or roll.may_be_spilt or not roll.all_came_up
            if [ending.player for ending in endings] == [None] and needs_no_verdict and not at_odds:
                rounds.drop_oldest()
                return self._oldest_round(now)
            if len(endings) > 1 and len(hands) == 1 and (hand := endings[0].hand) and not doubtful:
                self._endings_asked = {roll: (whose := self._whose(hand), endings)}
                if self._reply(whose) is None:
                    return unsettled, whose, found
                endings = [ending for ending in endings if ending.player == self._reply(whose)]
            if len(endings) == 1 and endings[0].player and not doubtful:
                return replace(unsettled, player=endings[0].player, change=endings[0].change), None, found
        elif not self._no_reveal_will_tell(roll, after, now):
            return unsettled, None, found
        return unsettled, self._doubt("who-lost", roll), found

    def _as_already_asked(self, roll: Roll, unsettled: Unsettled, endings: Sequence[losers.Ending]) -> _Round | None:
        """The table may be slow to say whose a hand is, and the scoop brings strays into view."""
        if roll not in self._endings_asked or roll.disputed:
            return None
        whose, asked = self._endings_asked[roll]
        name = self._reply(whose)
        if name and len(named := [ending for ending in asked if ending.player == name]) == 1:
            return replace(unsettled, player=named[0].player, change=named[0].change), None, None
        unchanged = [(each.player, each.change) for each in endings] == [(each.player, each.change) for each in asked]
        return (unsettled, whose, None) if unchanged and not (name or any(each.likely for each in endings)) else None

    def _no_reveal_will_tell(self, roll: Roll, after: Roll, now: float) -> bool:
        if (opened := min(after.opened, after.called_at)) <= now:
            return after.over or now - max(after.grew, opened) > t.NEXT_CUP_S
        sizes = sorted(held for _, held in roll.held)
        may_be_won = len(sizes) == 2 and sizes[0] == 1 and self._context.bids <= roll.bids
        return may_be_won and (sizes[1] == 1 or now - roll.ended > (t.LATE_CALL_S if after.cups_down else t.ROUND_S))

    def _of_no_call(self, found: FoundHands | None, now: float) -> Report:
        """The tally stands until there has been time for another round."""
        rounds = self._rounds
        roll = rounds.roll
        if math.isinf(roll.opened) and rounds.unsettled and now - rounds.unsettled[-1].ended < t.ROUND_S:
            roll, found = rounds.unsettled[-1], None
        if roll.settled or roll.opened > now:
            return Report(self._context)
        found = found if rounds.unsettled else roll.hands()  # else the hands' sizes are not the referee's
        if found and found.complete and math.isinf(roll.scooping):
            self._tally(roll, found, now)
        bid_since = roll.over and self._context.bids > roll.bids
        return Report(self._context, uncalled=not roll.over, tally=() if bid_since else roll.tally)

    def _tally(self, roll: Roll, found: FoundHands, now: float) -> None:
        """Tell the dice once they can be read, and keep them up to date until the scoop."""
        first = not roll.tally
        if first and (roll.spilt or now - roll.grew < t.READ_S or not self._none_is_a_peek(found, roll, now)):
            return
        readings = self._readings(found.hands)
        if first and not all(r.die.real > t.NAMED and not r.cocked for r in readings):
            return
        roll.tally = readings
        if all(r.die.sure and not r.cocked for r in readings):
            for die in (die for hand in found.hands for die in hand.counted):
                die.keep_as_tallied()

    @staticmethod
    def _none_is_a_peek(found: FoundHands, roll: Roll, now: float) -> bool:
        """Nor may a player only be slow to lift, who seems to be out or shows a lone die that was not long covered."""
        slow = len(found.hands) < len(roll.held) and now - roll.grew < t.ASK_SHORT_S
        lone = (hand.lift for hand in found.hands if hand.held == 1 and not hand.lift.covered)
        slow |= any(lift.odds < t.PLAINLY_A_HAND for lift in lone) and now - roll.grew < t.ASK_WHOLE_S
        return not slow and 2 * sum(cycle.in_the_open(hand, now) for hand in found.hands) > len(found.hands)

    def _of_call(self, call: Call, roll: Roll, now: float) -> Report:
        found, hands = roll.hands(), roll.read(math.inf if roll.over else now)
        if roll.over:
            if found.left_over:  # if other dice came from under a cup, those that nobody scooped may be lost ones
                hands = [hand for hand in hands if not all(die.lies_as_read for die in hand.counted)]
            return Report(self._context, self._readings(hands), waited=True, closed=True, paused=True)
        if not hands and call.at - roll.spilt_at < t.LATE_CALL_S and now - call.at > t.ROUND_S:
            roll.ended = now  # the call may have been late for the one hand that was shown
        doubted = [] if found.whole and len(hands) == len(found.hands) else self._doubted_hands(roll, hands)
        self._doubted = [die for hand in doubted for die in hand.dice]
        quiet = now - roll.grew
        if any(map(cycle.partly_hidden, hands)):
            patience = t.NEXT_CUP_S
        elif found.whole:
            patience = t.ASK_WHOLE_S
        elif hands or doubted:
            patience = t.ASK_SHORT_S
        else:
            patience = t.ASK_EMPTY_S
        last_move = max([call.at, *map(cycle.tipped, hands), *map(cycle.joined, hands)])
        waited = quiet >= patience and now - last_move >= (t.ASK_WHOLE_S if hands else patience)
        readings = (*self._readings(hands), *self._faint(roll, hands))
        unnamed = [hand for hand in hands if not hand.whole and not hand.owner and hand.seated]
        ask_whose = waited and unnamed and not doubted and not self._rounds.seats.told
        return Report(
            self._context,
            readings,
            waited,
            doubted=self._readings(doubted),
            paused=waited or quiet >= t.PAUSE_S,
            doubt=self._whose(unnamed[0]) if ask_whose else None,
        )

    @staticmethod
    def _doubted_hands(roll: Roll, read: Sequence[Hand]) -> list[Hand]:
        """Dice in the open that would make the table whole, but were not seen to come from under a cup."""
        trusted = roll.hands(on_trust=True)
        counted = {die.first for hand in read for die in hand.counted}
        rest = [replace(h, dice={die: 1 for die in h.counted if die.first not in counted}) for h in trusted.hands]
        in_view = all(die.last.in_view for hand in rest for die in hand.dice)
        refuted = any(hand.lift.cup_still_down for hand in rest if hand.dice)
        return [hand for hand in rest if hand.dice] if trusted.whole and in_view and not refuted else []

    def _readings(self, hands: Sequence[Hand]) -> tuple[Reading, ...]:
        readings, shown = [], shown_apart(die for hand in hands for die in hand.counted)
        for hand in hands:
            likeliest = sorted(hand.dice, key=lambda die: -hand.dice[die] * die.as_it_counts[1].real)
            for die, in_play in hand.dice.items():
                track, as_read = die.as_it_counts
                reading = self._reading(die.first.id, shown.get(die, track), hand)
                die_there, misfit = replace(as_read, x=reading.die.x, y=reading.die.y), die in likeliest[hand.held :]
                readings.append(replace(reading, die=die_there, misfit=misfit, in_play=in_play, cocked=track.cocked))
        return tuple(readings)

    def _faint(self, roll: Roll, hands: Iterable[Hand]) -> list[Reading]:
        """What is probably no die may still be the one that a hand lacks."""
        return [
            self._reading(track.id, track, hand)
            for hand in hands
            for track in (roll.faint if len(hand.counted) < hand.held else ())
            if track.came >= hand.lift.came - t.TOGETHER_S and hand.lift.edges_from(track.place) < t.SPILT
        ]

    def _reading(self, number: int, track: Track, hand: Hand) -> Reading:
        spot, self.crops[number] = self._viewpoint.in_picture(track.place), track.crop
        return Reading(number, replace(track.die, x=spot.real, y=spot.imag), hand.owner, cocked=track.cocked)
