"""What holds over whole games, under every preset."""

from contextlib import suppress

import pytest

from tabletop.record.export import export_record
from tabletop.referee import moves
from tabletop.referee.commands import AmendBid, Deny, Judge, Redo, TrustCamera, Undo
from tabletop.referee.events import Kept, Step, Undone, fold
from tabletop.referee.referee import Referee
from tabletop.referee.undo import UndoingReferee
from tabletop.replay.replayer import Replayer
from tabletop.rules import FULL_HAND, MOST_PLAYERS, PRESETS, RefusedError
from tabletop.storage.journal import Journal
from tabletop.text.verdicts import call_note, verdict_notes
from tests.referee.party import Party
from tests.rules.tables import worded

pytestmark = pytest.mark.parametrize("house", PRESETS)


def parties(house, seeds=9, referee=Referee):
    return (Party(seed, house, referee) for seed in range(seeds))


def check_position(game):
    seats = [player.seat for player in game.players]
    assert len(seats) == len(set(seats))
    assert 1 <= min(seats) <= max(seats) <= MOST_PLAYERS
    assert all(0 <= player.dice <= FULL_HAND for player in game.players)
    assert (game.turn is None) == (len(game.playing) == 1 or game.ended)
    assert game.player(game.opener)
    if game.winner:
        assert (game.bids, game.call, game.palifico) == ((), None, False)
        return
    assert game.acting(game.turn)
    assert not game.palifico or (game.rules.palifico and game.acting(game.opener).had_palifico)
    spoke_last = game.passer or (game.standing and game.standing.bidder)
    if spoke_last:
        assert game.acting(spoke_last).name != game.turn
    if game.call:
        assert game.acting(game.call.caller).name != spoke_last


def test_a_game_of_dudos_ends_with_one_round_for_each_lost_die(house):
    for party in parties(house):
        dealt = party.game.dice_in_play
        for _ in range(2000):
            if not party.game.winner:
                party.take(party.sensible())
                assert len({said.bid for said in party.game.bids}) == len(party.game.bids)
        assert party.game.winner
        assert len(party.referee.log.verdicts) == dealt - party.game.dice_in_play


def test_any_action_leaves_a_sound_position_or_is_refused_in_words_and_changes_nothing(house):
    refusals = set()
    for party in parties(house, referee=UndoingReferee):
        for _ in range(3000):
            before = party.referee.log, party.referee.view(), party.referee.context
            try:
                party.take(party.next_action())
            except RefusedError as refused:
                refusals.add(worded(refused.why) and refused.why.key)
                assert (party.referee.log, party.referee.view(), party.referee.context) == before
            view = party.referee.view()
            check_position(view.game)
            assert view.game.call or not view.dice
            assert all(worded(answer.label) for answer in (view.question.answers if view.question else view.endings))
            notes = [call_note(view.ruling), *verdict_notes(view.ruling, view.game)] if view.ruling else []
            assert all(map(worded, [view.question.note] if view.question else notes))
            if party.game.winner:
                break
        assert party.game.winner
    assert len(refusals) > 15


def test_undo_retraces_every_position(house):
    for party in parties(house):
        positions = [party.game]
        for events in party.play(150):
            for event in events:
                if not isinstance(event, Kept):
                    positions = positions[:-1] if isinstance(event, Undone) else [*positions, event.game]
        for position in reversed(positions[:-1]):
            party.take(Undo())
            assert party.game == position
        assert len(party.referee.log.steps) == 1


def test_whatever_a_person_does_is_one_undo_and_one_redo(house):
    undone = 0
    for party in parties(house, referee=UndoingReferee):
        for _ in range(150):
            action, before = party.next_action(), party.referee.log.steps
            with suppress(RefusedError):
                party.take(action)
            after = party.referee.log.steps
            if after != before and not isinstance(action, Undo | Redo | AmendBid | Judge | TrustCamera | Deny):
                assert worded(party.referee.view().undo)
                party.take(Undo())
                assert party.referee.log.steps == before
                party.take(Redo())
                assert (party.referee.log.steps, fold(party.events)) == (after, party.referee.log)
                undone += 1
            if party.game.winner:
                break
    assert undone > 200


def test_an_export_replays_to_the_same_positions_and_verdicts(house):
    def course(log):
        return [
            (step.game, step.verdict) for step in log.steps if not isinstance(step.move, moves.Unsettled | moves.InPlay)
        ]

    made, sizes, ways = set(), set(), set()
    for party in parties(house, 14):
        made |= {type(event.move) for events in party.play(150) for event in events if isinstance(event, Step)}
        record = export_record(party.referee.log).replace("  # as the camera saw", "")
        replayed = Replayer().replay(record)
        assert replayed.error is None, record
        assert course(replayed.log) == course(party.referee.log)
        assert (export_record(replayed.log), replayed.log.placings) == (record, party.referee.log.placings)
        sizes |= {len(step.game.players) for step in replayed.log.steps}
        ways |= {step.game.direction for step in replayed.log.steps}
    assert (sizes >= set(range(2, MOST_PLAYERS + 1)), ways) == (True, {"left", "right"})
    passing = {moves.Pass, moves.JudgePass} if house != "dudo" else set()
    assert made | passing | {moves.Start, moves.Missed, moves.EndNow} == set(moves.Move.__args__)


def test_the_journal_gives_back_the_live_log(house, places):
    journal = Journal(places.journal)
    for number, party in enumerate(parties(house, 5)):
        list(party.play(150))
        journal.append(f"game-{number}", party.events, 0)
        assert journal.archive.log(f"game-{number}") == fold(party.events) == party.referee.log
    journal.close()
