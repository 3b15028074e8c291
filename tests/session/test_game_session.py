import json
import zipfile

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.referee import commands, moves
from tabletop.reveal.report import Report, numbered
from tabletop.rules import Bid, RefusedError
from tabletop.session import Desk, Mailbox
from tabletop.session.game_session import LIVE_VIEW_OPEN_S
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.vision.die import Die

WHITE = np.full((100, 300, 3), 255, np.uint8)


@pytest.fixture
def reopen(places):
    desks = []

    def reopen(**clocks):
        desks.append(Desk(Journal(places.journal), Evidence(places.evidence), **clocks))
        return desks[-1]

    yield reopen
    for desk in desks:
        desk.close()


def call(desk, quantity=2):
    desk.do(moves.Start(("Ana", "Ben"), dice=(2, 2)))
    desk.do(moves.PlaceBid(Bid(quantity, 4)))
    desk.do(moves.MakeCall("dudo"))


def show(desk, faces, closed=False):
    readings = numbered(
        Die(50 * n, 50, 20, tuple(float(f == face) for f in range(1, 7))) for n, face in enumerate(faces, 1)
    )
    desk.see(Report(desk.cue, readings, True, closed), WHITE, {reading.id: WHITE[:30, :30] for reading in readings})


def kept_picture(desk):
    jpeg = desk.evidence.picture(desk.snapshot.view.ruling.evidence)
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_a_restart_resumes_mid_round_with_the_preferences(desk, reopen):
    call(desk)
    desk.prefer(language="es")
    resumed = reopen().snapshot
    assert (resumed.view.game, resumed.preferences.language) == (desk.snapshot.view.game, "es")
    assert not resumed.from_another_day


def test_a_game_from_another_day_asks_even_if_the_date_arrives_late(reopen):
    call(reopen(calendar=lambda: 1000))
    date = [1000]
    desk = reopen(calendar=lambda: date[0])
    date[0] += 86400
    desk.tick()
    assert desk.snapshot.from_another_day
    desk.resume()
    assert not desk.snapshot.from_another_day


def test_two_people_logging_one_bid_make_one_bid(desk):
    desk.do(moves.Start(("Ana", "Ben")))
    revision = desk.snapshot.view.revision
    desk.do(moves.PlaceBid(Bid(2, 3)), revision)
    with pytest.raises(RefusedError, match="stale"):
        desk.do(moves.PlaceBid(Bid(3, 3)), revision)


def test_undoing_a_new_game_returns_to_the_last_one_for_good(desk, reopen):
    call(desk)
    before = desk.snapshot.view.game
    desk.do(moves.Start(("Cy", "Dee")))
    desk.do(commands.Undo())
    assert desk.snapshot.view.game == before == reopen().snapshot.view.game
    assert len(desk.archive.games()) == 1


def test_the_whole_table_is_kept_when_every_die_lay_in_the_open(desk):
    call(desk)
    show(desk, [4, 4, 2, 3])
    assert kept_picture(desk).min() > 240


@pytest.mark.parametrize("how", ["unseen", "claimed", "too late"])
def test_otherwise_only_the_counted_dice_are_kept(desk, how):
    call(desk)
    show(desk, {"unseen": [4, 4], "claimed": [4, 2, 3], "too late": [4, 4, 2, 3]}[how], closed=how == "too late")
    if how == "claimed":
        desk.do(commands.AddDie(4, 250, 50))
    picture = kept_picture(desk)
    assert picture[50, 50] > 240
    assert picture[:, 240:].max() < 80


def test_a_verdict_judged_again_after_undo_has_its_picture(desk):
    call(desk)
    show(desk, [4, 4, 2, 3])
    desk.do(commands.Undo())
    assert len(desk.snapshot.crops) == 4
    desk.do(commands.CorrectCall("dudo", "Ben", Bid(3, 4)))
    assert desk.snapshot.view.ruling.verdict.player == "Ana"
    assert kept_picture(desk).shape == (100, 300)


def test_no_crop_outlasts_an_undone_call(desk):
    call(desk)
    show(desk, [4])
    assert desk.snapshot.crops
    desk.do(commands.Undo())
    assert (desk.snapshot.crops, desk.snapshot.view.dice) == ({}, ())


def test_corrected_dice_go_into_the_bug_report_but_an_added_one_only_after_its_roll(desk, tmp_path):
    def report(name):
        CliRunner().invoke(app, ["report", str(tmp_path / name)], catch_exceptions=False)
        packed = zipfile.ZipFile(tmp_path / name)
        return sorted(json.loads(packed.read(n))["face"] for n in packed.namelist() if n[:3] + n[-4:] == "corjson")

    call(desk, 3)
    show(desk, [4, 4, 2])
    desk.do(commands.AddDie(5, 250, 50))
    desk.do(commands.CorrectDie(3, 4))
    assert desk.snapshot.view.ruling.verdict.count == 3
    desk.evidence.keep("0" * 32, lambda: WHITE)
    desk.evidence.picture("0" * 32)  # the writer works in order, so this waits for the crops
    assert report("during.zip") == [4]
    desk.close()
    assert report("after.zip") == [4, 5]


def test_the_oldest_pictures_make_way_under_the_cap(tmp_path):
    evidence, noise = (
        Evidence(tmp_path, cap_mb=0.1),
        np.random.default_rng(0).integers(255, size=(200, 200, 3), dtype="u1"),
    )
    for number in range(9):
        evidence.keep(f"{number:032}", lambda: noise)
    evidence.close()
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 100_000
    assert (evidence.picture(f"{0:032}"), evidence.picture("../x")) == (None, None)
    assert Evidence(tmp_path).picture(f"{8:032}")


def test_the_live_view_needs_leave_during_a_game_and_closes_by_itself(reopen):
    now = [0]
    desk = reopen(clock=lambda: now[0])
    desk.ask_live_view()
    assert desk.snapshot.live_view == "open"
    desk.do(moves.Start(("Ana", "Ben")))
    assert desk.snapshot.live_view == "closed"
    desk.ask_live_view()
    assert desk.snapshot.live_view == "asked"
    desk.allow_live_view()
    assert [notice.key for notice in desk.snapshot.notices] == ["live-view-open"]
    now[0] += LIVE_VIEW_OPEN_S + 1
    desk.tick()
    assert desk.snapshot.live_view == "closed"


def test_no_verdict_falls_until_the_last_holder_lets_go(desk):
    call(desk)
    desk.hold("panel", True)
    desk.hold("page", True)
    show(desk, [4, 4, 2, 3])
    desk.hold("panel", False)
    assert desk.snapshot.view.ruling is None
    desk.hold("page", False)
    assert desk.snapshot.view.ruling.verdict.player == "Ben"


def test_a_mailbox_keeps_only_the_newest():
    mailbox = Mailbox()
    mailbox.put(1)
    mailbox.put(2)
    assert (mailbox.take(0), mailbox.take(0)) == (2, None)
