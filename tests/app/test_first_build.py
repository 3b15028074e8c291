"""The build with a number pad, a phone and no display."""

import threading

from tabletop.app.play import Options, play
from tabletop.assets import asset
from tabletop.settings.file import load_settings
from tabletop.web.joining import Joining, load_secret


def test_a_box_with_no_display_logs_the_code_that_phones_join_with(places, monkeypatch):
    monkeypatch.setattr("tabletop.web.server.is_loopback", lambda address: False)  # as if phones could reach it
    settings = load_settings(asset("calibration", "number-pad.toml"))
    monkeypatch.setattr("tabletop.panel.devices.keypad.BY_ID", places.root / "no-keyboards")
    said, stop = [], threading.Event()
    stop.set()
    play(Options(places, settings, "none", pins="mock", port=0), said.append, stop)
    assert f"Phones join with the code {Joining(load_secret(places.root / 'page-secret')).code}" in said
