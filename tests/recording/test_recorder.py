import re
import shutil
import zipfile
from contextlib import closing
from functools import reduce
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.simulated_game import SimulatedGame
from tabletop.cli import app
from tabletop.cli.common import simulated
from tabletop.recording import folder
from tabletop.recording.film_file import BURST_KBIT, MOST_KBIT_S, FilmFile
from tabletop.recording.folder import FILM, RECORD, Recordings
from tabletop.recording.recorder import IDLE_S, Recorder
from tabletop.recording.timed_record import TimedRecord
from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.referee.rewriting import then
from tabletop.replay import footage
from tabletop.replay.replayer import Replayer
from tabletop.reveal.layout import THUMBNAIL, Layout
from tabletop.reveal.report import Report
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.web.props import lying, report


class Studio:
    """A recorder that is fed frames of noise, with no watcher."""

    def __init__(self, session, places):
        self.session, self.recordings, self.now = session, Recordings(places.recordings), 0.0
        self.layout = Layout(30, 6)
        self.rng, self.recorder = np.random.default_rng(0), None
        self.restart()
        session.prefer(recording=True)
        session.do(moves.Start(("Ana", "Ben"), dice=(2, 2)))

    def restart(self, cap_mb=100):
        if self.recorder:
            self.recorder.close()
        self.recorder = Recorder(self.session, self.recordings, cap_mb, lambda: self.now)

    def film(self, seconds, size=(49, 65)):
        for _ in range(int(seconds * 2)):
            self.recorder.film(self.rng.integers(255, size=(*size, 3), dtype=np.uint8), self.now, self.layout)
            self.recorder.flush()
            self.now += 0.5

    def do(self, *made):
        for command in made:
            self.session.do(command)
            self.film(1)

    def round(self, count=0):
        self.do(moves.PlaceBid(Bid(2, 3)), moves.MakeCall("dudo"), moves.GiveCount(count))

    def lines(self, part=-1):
        self.recorder.flush()
        text = (self.recordings.all()[part].folder / RECORD).read_text()
        return text[text.index("film ") :].splitlines()

    def notices(self):
        self.recorder.flush()
        return [notice.key for notice in self.session.snapshot.notices]


@pytest.fixture
def studio(session, places):
    yield (studio := Studio(session, places))
    studio.recorder.close()


def frame_times(path):
    with av.open(str(path)) as film:
        return [frame.time for frame in film.decode(video=0)]


def test_a_recording_replays_to_the_same_verdicts_at_the_same_times(reader, tmp_path):
    with SimulatedGame(reader, hands=[[3, 3], [5]], fps=3) as table:
        table.session.prefer(recording=True)
        ruled = []
        for hands in ([[4], [4]], None):
            table.wait(1)
            table.bid(2, 3)
            table.call()
            table.people.lift(table.now)
            table.finish()
            assert table.ruling, table.asked
            ruled.append(table.heard.ruled_s)
            if hands:
                table.wait(1)
                table.press(commands.Undo())  # the table overrules the camera
                table.press(moves.GiveCount(1))
                table.pay()
                table.shake(hands)
        table.restart()
        (recording,) = Recordings(table.places.recordings).all()
        replayed, live = Replayer().replay_file(recording.folder / RECORD), table.session.log
    assert (replayed.error, replayed.log.game.winner) == (None, "Ben")
    assert [step.verdict for step in replayed.log.verdicts] == [step.verdict for step in live.verdicts]
    assert [filmed.verdict.verdict.count for filmed in replayed.filmed.values()] == [2, 0]
    assert [filmed.decided_s for filmed in replayed.filmed.values()] == pytest.approx(ruled, abs=0.4)


def test_a_recording_replays_with_its_calibration_and_its_answers(studio, monkeypatch):
    dice, layouts = lying([3, 3, 5, 3]), []

    def seen(context):
        doubting = {"readings": dice[:3], "doubted": dice[3:], "waited": True}
        return {} if not context.called else {"readings": dice} if context.vouched else doubting

    class DoubtsOneDie:
        def __init__(self, *parts):
            layouts.append(parts[-1])

        def gap(self, context):
            return 0

        def look(self, picture, time, context):
            return Report(context, **seen(context))

    table = studio.rng.integers(255, size=THUMBNAIL, dtype=np.uint8).tobytes()
    studio.layout = Layout(30, 6, (0.1, 0, 0.9, 1), (0.5, 0.25, 0.75, 0.5), table)
    studio.do(moves.PlaceBid(Bid(3, 3)), moves.MakeCall("dudo"))
    report(studio.session, **seen(studio.session.context))
    studio.film(1)
    studio.do(commands.TrustCamera())
    report(studio.session, **seen(studio.session.context))
    studio.film(4)
    assert studio.lines()[3] == "at 3.000 yes"
    studio.restart()
    monkeypatch.setattr(footage, "Watcher", DoubtsOneDie)
    replayed = Replayer().replay_file(studio.recordings.all()[0].folder / RECORD)
    assert (replayed.error, layouts) == (None, [studio.layout])
    (again,), (live,) = replayed.log.verdicts, studio.session.log.verdicts
    assert (type(again.move), again.verdict) == (moves.Counted, live.verdict)


def test_a_round_that_the_camera_ended_is_written_only_where_no_film_shows_it():
    referee, record = Referee(), TimedRecord()
    bid = moves.PlaceBid(Bid(1, 2))
    for now, move in enumerate([moves.Start(("Ana", "Ben")), moves.EndRound("Ben", -1, by_camera=True), bid]):
        referee.rewind(then(referee.log.steps, move)) if now else referee.do(move)
        record.follow(referee.log.steps, now)
    assert ("lost Ben" in record.text("film", 0), "at 0.000 lost Ben" in record.text("film", 1.5)) == (False, True)


def test_bids_keep_their_times_when_a_forgotten_round_is_put_in_before_them():
    referee, record = Referee(), TimedRecord()
    referee.do(moves.Start(("Ana", "Ben")))
    start, bids = referee.log.steps, [moves.PlaceBid(Bid(quantity, 2)) for quantity in (1, 2)]
    for now, made in enumerate([[], bids[:1], bids, [moves.EndRound("Ben", -1), *bids]]):
        record.follow(reduce(then, made, start), now)
    assert re.findall(r"at (\d)\.000 (\w+)", record.text("film", 0)) == [("1", "lost"), ("1", "bid"), ("2", "bid")]


def test_nothing_is_filmed_until_the_table_asks_and_then_every_screen_says_so(session, places):
    recorder = Recorder(session, Recordings(places.recordings), 100)
    session.do(moves.Start(("Ana", "Ben")))
    recorder.film(np.zeros((48, 64, 3), np.uint8), 0, Layout())
    recorder.close()
    assert (places.recordings.exists(), session.snapshot.notices) == (False, ())
    session.prefer(recording=True)
    assert [notice.key for notice in session.snapshot.notices] == ["recording"]
    session.set_blind(True)  # with no camera, nothing is filmed
    assert session.snapshot.notices == ()


def test_switching_it_off_ends_the_film(studio):
    studio.film(2)
    studio.session.prefer(recording=False)
    studio.film(2)
    assert frame_times(studio.recordings.all()[0].folder / FILM) == [0, 0.5, 1, 1.5]
    assert studio.notices() == []


def test_the_record_has_the_steps_that_stand_and_a_mended_step_keeps_its_time(studio):
    studio.film(1)
    studio.do(moves.PlaceBid(Bid(1, 2)), commands.Undo(), moves.PlaceBid(Bid(2, 3)), moves.MakeCall("dudo"))
    studio.do(commands.CorrectCall("dudo", "Ben", Bid(3, 3)), moves.GiveCount(3))
    studio.do(moves.PlaceBid(Bid(1, 5)), moves.MakeCall("dudo"), moves.Reroll())
    film, *made = studio.lines()
    assert film == "film film.mkv die-px=30 emblem=6"
    assert made[0].startswith("at 3.000 bid")
    assert made[-5:] == [
        "at 4.000 dudo",
        "at 6.000 recount 3",
        "at 7.000 bid 1x5",
        "# at 8.000 dudo",
        "at 9.000 reroll",
    ]


def test_after_a_pulled_plug_the_film_so_far_plays_and_the_game_goes_on_in_a_new_part(studio, tmp_path):
    studio.round()
    studio.film(7)
    cut = shutil.copytree(studio.recordings.all()[0].folder, tmp_path / "cut")
    (cut / FILM).write_bytes((cut / FILM).read_bytes()[:-1000])
    assert frame_times(cut / FILM)[-1] >= 7
    assert len(Replayer().replay_file(cut / RECORD).log.verdicts) == 1
    studio.restart()
    studio.film(1)
    studio.round(count=2)
    assert [line.split()[1] for line in studio.lines()[1:]] == ["0.000"] * 3 + ["1.000", "2.000", "3.000"]
    studio.restart()
    assert Replayer().replay_file(studio.recordings.all()[1].folder / RECORD).log.game == studio.session.log.game


def test_a_game_left_standing_is_not_filmed_until_the_next_press(studio):
    studio.film(1)
    studio.now += IDLE_S
    studio.film(5)
    studio.do(moves.PlaceBid(Bid(2, 3)))
    studio.restart()
    assert [len(frame_times(part.folder / FILM)) for part in studio.recordings.all()] == [2, 2]


def test_older_games_make_way_under_the_cap_and_then_the_film_stops(studio):
    studio.film(6, (96, 128))
    (old,) = studio.recordings.all()
    studio.restart(cap_mb=(size := old.size) * 2.5e-6)
    studio.session.do(moves.Start(("Cy", "Dee")))
    studio.film(12, (96, 128))
    assert ([part.number for part in studio.recordings.all()], studio.notices()) == ([2], ["recording"])
    studio.film(30, (96, 128))
    assert studio.notices() == ["recording-full"]
    assert studio.recordings.all()[0].size < size * 4


def test_the_last_of_the_disk_is_left_to_the_games(studio, monkeypatch):
    monkeypatch.setattr(folder.shutil, "disk_usage", lambda path: SimpleNamespace(free=1e8))
    studio.film(1)
    assert studio.notices() == ["recording-full"]


def test_a_folder_that_cannot_be_written_stops_the_film_and_not_the_game(studio, places):
    places.recordings.touch()
    studio.round()
    assert (studio.notices(), len(studio.session.log.verdicts)) == (["recording-failed"], 1)
    places.recordings.unlink()
    studio.do(moves.Start(("Cy", "Dee")))
    assert (studio.notices(), len(studio.recordings.all())) == (["recording"], 1)


def test_a_report_holds_films_only_if_asked_and_only_of_games_that_have_ended(studio, places, tmp_path):
    def reported(*options):
        (file := tmp_path / "report.zip").unlink(missing_ok=True)
        result = CliRunner().invoke(app, ["report", str(file), "--state-dir", str(places.root), *options])
        if result.exit_code:
            return result.output
        with zipfile.ZipFile(file) as packed:
            return [name for name in packed.namelist() if name.startswith("recordings")]

    studio.round()
    assert "No filmed game has ended" in reported("--films", "5")
    studio.do(moves.Start(("Cy", "Dee"), dice=(2, 1)))
    assert "No filmed game has ended" in reported("--films", "5")  # one undo would bring the first game back
    studio.round()
    assert reported("--films", "5") == ["recordings/0001/game.txt", "recordings/0001/film.mkv"]
    studio.round()
    assert reported("--films", "1") == ["recordings/0002/game.txt", "recordings/0002/film.mkv"]
    assert reported() == []


def test_a_report_finds_a_simulated_game_and_prints_what_to_replay(places, tmp_path):
    pretend = simulated(places)
    with closing(GameSession(Journal(pretend.journal), Evidence(pretend.evidence))) as session:
        studio = Studio(session, pretend)
        studio.round()
        studio.round()
        studio.recorder.close()
    result = CliRunner().invoke(app, ["report", str(tmp_path / "report.zip"), "--films", "1"])
    assert result.output.endswith("1 filmed game.\n  recordings/0001/game.txt\n")
    shutil.unpack_archive(tmp_path / "report.zip", tmp_path / "sent")
    assert Replayer().replay_file(tmp_path / "sent" / result.output.split()[-1]).log.game.winner


def test_noise_cannot_raise_a_films_bit_rate_past_its_bound(tmp_path):
    rng, frames = np.random.default_rng(0), 80
    film = FilmFile(tmp_path / FILM, table := np.full((480, 640, 3), 100, np.uint8))
    noises = rng.integers(40, size=(7, *table.shape), dtype=np.uint8)
    for number in range(frames):
        film.add(table + noises[number % 7], number / 8)
    film.close()
    assert (tmp_path / FILM).stat().st_size * 8 <= (MOST_KBIT_S * frames / 8 + BURST_KBIT) * 1000


def test_a_recording_of_the_first_version_is_found_and_replays():
    (recording,) = Recordings(Path(__file__).parents[1] / "fixtures" / "recording-v1").all()
    assert frame_times(recording.folder / FILM) == [0, 0.5, 1, 1.5, 2, 2.5]
    assert Replayer().replay_file(recording.folder / RECORD).log.game.winner == "Ben"
