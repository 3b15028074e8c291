"""`tabletop report`."""

import json
import logging
import os
import time
import zipfile

from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.system.own_log import MOST_BYTES, keeping_a_log


def report(file):
    return CliRunner().invoke(app, ["report", str(file)], catch_exceptions=False)


def test_a_clock_before_1980_does_not_matter(places, tmp_path, monkeypatch):
    places.evidence.mkdir(parents=True)
    (crop := places.evidence / "corrected-1.jpg").write_bytes(b"a die")
    os.utime(crop, (60, 60))
    monkeypatch.setattr(time, "time", lambda: 60.0)
    assert report(tmp_path / "report.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "report.zip") as packed:
        assert (packed.read(crop.name), "numpy" in json.loads(packed.read("versions.json"))) == (b"a die", True)


def test_a_report_that_fails_leaves_nothing_in_the_way_of_the_next(places, tmp_path):
    places.evidence.mkdir(parents=True)
    (broken := places.evidence / "corrected-1.jpg").symlink_to("nowhere")
    failed = report(tmp_path / "report.zip")
    assert (failed.exit_code, broken.name in failed.stderr) == (1, True)
    broken.unlink()
    assert report(tmp_path / "report.zip").exit_code == 0


def test_the_log_outlives_its_run_stays_small_and_is_packed(places, tmp_path):
    places.root.mkdir(exist_ok=True)
    with keeping_a_log(places):
        for number in range(300):
            logging.getLogger("tabletop.camera").warning("Stall %d %s", number, "." * 1000)
    with keeping_a_log(places):
        pass
    assert report(tmp_path / "report.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "report.zip") as packed:
        log = packed.read("log.txt.1") + packed.read("log.txt")
    assert (b"Stall 299" in log, log.endswith(b"starts.\n"), len(log) <= 2 * MOST_BYTES) == (True, True, True)


def test_a_log_that_cannot_be_written_is_no_fault(places, capsys):
    (places.root / "log.txt").mkdir(parents=True)
    with keeping_a_log(places):
        logging.getLogger("tabletop.camera").warning("A stall")
    assert capsys.readouterr().err == ""
