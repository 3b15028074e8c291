"""A game entered with slips, each mended on the panel, ends as the clean game does."""

import random

import pytest

from benchmarks import presses
from tabletop import rules
from tabletop.history.rounds import settled_rounds
from tabletop.record.export import export_record
from tabletop.referee import moves


def keys(scorer, pressed):
    for key in pressed.split():
        scorer.press(key.rstrip("_"), held=key.endswith("_"))


def give_count(scorer, count):
    scorer.press("plus")
    scorer.step(count - scorer.game.standing.bid.quantity)
    scorer.press("ok")


def slip_between_bids(scorer, chance):
    game = scorer.game
    player = chance.choice([player for player in game.playing if player.dice > 1] or [None])
    slips = ["ok_ 2 undo undo undo undo", "dudo undo", "ok_ 3 ok undo", "ok"]
    if game.bids:
        slips += ["undo undo_", f"dudo {game.player(game.turn).seat} undo"]
    if player:
        slips.append(f"ok_ 4 {player.seat} 1 ok_ 4 {player.seat} {player.dice}")
    if legal := [bid for bid in rules.legal_bids(game) if bid == rules.usual_bid(game, bid.face)]:
        slips.append(f"{chance.choice(legal).face} undo")
    keys(scorer, chance.choice([*slips, "ok_ 5 2 1 3 undo"]))
    scorer.wait(6)


def with_slips(scorer, one, chance):
    said, call = rules.open_call(one.called)
    for earlier in one.called.bids[:-1]:
        slip_between_bids(scorer, chance)
        scorer.bid(earlier.bid)
    scorer.bid(said.bid)
    too_high = said.bid.quantity < one.called.dice_in_play and chance.random() < 0.5
    keys(scorer, f"{'plus' * too_high} {call.kind}")
    scorer.seat(call.caller)
    if chance.random() < 0.5:
        give_count(scorer, chance.randint(0, one.called.dice_in_play))
        scorer.press("undo")
    if too_high:
        keys(scorer, f"{call.kind} minus ok")
        scorer.name_the_bidder(said.bidder)


def stored(folder, game, enter):
    folder.mkdir()
    with presses.scoring(folder, presses.every_bid) as scorer:
        scorer.session.do(moves.Start(tuple(player.name for player in game[0].called.players)))
        for one in game:
            enter(scorer, one)
            give_count(scorer, one.count)
        log = scorer.session.archive.log(scorer.session.snapshot.game_id)
    return log.game, export_record(log), settled_rounds(log)


@pytest.mark.parametrize("seed", range(3))
def test_mended_slips_leave_no_trace(tmp_path, seed):
    chance = random.Random(seed)
    game = list(presses.played(2 + seed, chance))
    clean = stored(tmp_path / "clean", game, lambda scorer, one: presses.every_bid(scorer, one.called))
    assert clean[0].winner
    assert stored(tmp_path / "slips", game, lambda scorer, one: with_slips(scorer, one, chance)) == clean
