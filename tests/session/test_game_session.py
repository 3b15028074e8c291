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
from tabletop.session import GameSession, Mailbox
from tabletop.session.live_view import LIVE_VIEW_OPEN_S
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.vision.die import Die

WHITE = np.full((100, 300, 3), 255, np.uint8)


@pytest.fixture
def reopen(places):
    desks = []

    def reopen(**clocks):
        desks.append(GameSession(Journal(places.journal), Evidence(places.evidence), **clocks))
        return desks[-1]

    yield reopen
    for session in desks:
        session.close()


def call(session, quantity=2):
    session.do(moves.Start(("Ana", "Ben"), dice=(2, 2)))
    session.do(moves.PlaceBid(Bid(quantity, 4)))
    session.do(moves.MakeCall("dudo"))


def show(session, faces, closed=False):
    readings = numbered(
        Die(50 * n, 50, 20, tuple(float(f == face) for f in range(1, 7))) for n, face in enumerate(faces, 1)
    )
    session.see(
        Report(session.context, readings, True, closed), WHITE, {reading.id: WHITE[:30, :30] for reading in readings}
    )


def kept_picture(session):
    jpeg = session.evidence.picture(session.snapshot.view.ruling.evidence)
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_a_restart_resumes_mid_round_with_the_preferences(session, reopen):
    call(session)
    session.prefer(language="es")
    resumed = reopen().snapshot
    assert (resumed.view.game, resumed.preferences.language) == (session.snapshot.view.game, "es")
    assert not resumed.from_another_day


def test_a_game_from_another_day_asks_even_if_the_date_arrives_late(reopen):
    call(reopen(calendar=lambda: 1000))
    date = [1000]
    session = reopen(calendar=lambda: date[0])
    date[0] += 86400
    session.tick()
    assert session.snapshot.from_another_day
    session.resume()
    assert not session.snapshot.from_another_day


def test_two_people_logging_one_bid_make_one_bid(session):
    session.do(moves.Start(("Ana", "Ben")))
    revision = session.snapshot.view.revision
    session.do(moves.PlaceBid(Bid(2, 3)), revision)
    with pytest.raises(RefusedError, match="stale"):
        session.do(moves.PlaceBid(Bid(3, 3)), revision)


def test_undoing_a_new_game_returns_to_the_last_one_for_good(session, reopen):
    call(session)
    before = session.snapshot.view.game
    session.do(moves.Start(("Cy", "Dee")))
    session.do(commands.Undo())
    assert session.snapshot.view.game == before == reopen().snapshot.view.game
    assert len(session.archive.games()) == 1


def test_the_whole_table_is_kept_when_every_die_lay_in_the_open(session):
    call(session)
    show(session, [4, 4, 2, 3])
    assert kept_picture(session).min() > 240


@pytest.mark.parametrize("how", ["unseen", "claimed", "too late"])
def test_otherwise_only_the_counted_dice_are_kept(session, how):
    call(session)
    show(session, {"unseen": [4, 4], "claimed": [4, 2, 3], "too late": [4, 4, 2, 3]}[how], closed=how == "too late")
    if how == "claimed":
        session.do(commands.AddDie(4, 250, 50))
    picture = kept_picture(session)
    assert picture[50, 50] > 240
    assert picture[:, 240:].max() < 80


def test_a_verdict_judged_again_after_undo_has_its_picture(session):
    call(session)
    show(session, [4, 4, 2, 3])
    session.do(commands.Undo())
    assert len(session.snapshot.crops) == 4
    session.do(commands.CorrectCall("dudo", "Ben", Bid(3, 4)))
    assert session.snapshot.view.ruling.verdict.player == "Ana"
    assert kept_picture(session).shape == (100, 300)


def test_no_crop_outlasts_an_undone_call(session):
    call(session)
    show(session, [4])
    assert session.snapshot.crops
    session.do(commands.Undo())
    assert (session.snapshot.crops, session.snapshot.view.dice) == ({}, ())


def test_corrected_dice_go_into_the_bug_report_but_an_added_one_only_after_its_roll(session, tmp_path):
    def report(name):
        CliRunner().invoke(app, ["report", str(tmp_path / name)], catch_exceptions=False)
        packed = zipfile.ZipFile(tmp_path / name)
        return sorted(json.loads(packed.read(n))["face"] for n in packed.namelist() if n[:3] + n[-4:] == "corjson")

    call(session, 3)
    show(session, [4, 4, 2])
    session.do(commands.AddDie(5, 250, 50))
    session.do(commands.CorrectDie(3, 4))
    assert session.snapshot.view.ruling.verdict.count == 3
    session.evidence.keep("0" * 32, lambda: WHITE)
    session.evidence.picture("0" * 32)  # the writer works in order, so this waits for the crops
    assert report("during.zip") == [4]
    session.close()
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
    session = reopen(clock=lambda: now[0])
    session.ask_live_view()
    assert session.snapshot.live_view == "open"
    session.do(moves.Start(("Ana", "Ben")))
    assert session.snapshot.live_view == "closed"
    session.ask_live_view()
    assert session.snapshot.live_view == "asked"
    session.allow_live_view()
    assert [notice.key for notice in session.snapshot.notices] == ["live-view-open"]
    now[0] += LIVE_VIEW_OPEN_S + 1
    session.tick()
    assert session.snapshot.live_view == "closed"


def test_no_verdict_falls_until_the_last_holder_lets_go(session):
    call(session)
    session.hold("panel", True)
    session.hold("page", True)
    show(session, [4, 4, 2, 3])
    session.hold("panel", False)
    assert session.snapshot.view.ruling is None
    session.hold("page", False)
    assert session.snapshot.view.ruling.verdict.player == "Ben"


def test_a_mailbox_keeps_only_the_newest():
    mailbox = Mailbox()
    mailbox.put(1)
    mailbox.put(2)
    assert (mailbox.take(0), mailbox.take(0)) == (2, None)
