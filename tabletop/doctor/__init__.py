"""Checking a box part by part. No check shows a picture or a die, so it is safe in the middle of a game."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from pathlib import Path

from tabletop.calibration.cameras import camera_opener
from tabletop.calibration.file import load_calibration
from tabletop.camera.choose import is_device
from tabletop.camera.pi import board
from tabletop.doctor import camera, first_round, games, network, panel, sound, system
from tabletop.doctor.finding import Finding, Owner
from tabletop.panel.devices.pins import gpio_factory
from tabletop.settings.file import Settings, SettingsError, load_settings
from tabletop.storage.places import Places
from tabletop.system.hardware_claim import LendingError, borrow_hardware

__all__ = ["Finding", "Owner", "examine"]


def _each(**checks: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    for part, check in checks.items():
        try:
            yield from check()
        except Exception as error:  # a broken installation can raise anything, and the other checks still matter
            yield Finding(part, "fail", f"The check itself failed: {error!r}.", "Run the installer again.")


def _devices(places: Places, settings: Settings, source: str, owner: Owner | None) -> Iterator[Finding]:
    yield from _each(camera=partial(camera.camera, source, settings, places))
    if board():
        yield from _each(
            pins=partial(panel.pins, settings, gpio_factory, owner),
            display=partial(panel.display, settings.display, owner),
            digits=partial(panel.digits, settings.digits, owner),
        )
    else:
        yield Finding("pins", "skip", "This is no Raspberry Pi, so the keyboard stands in for the panel.")
        yield Finding("display", "skip", "This is no Raspberry Pi.")
    yield from _each(
        keypad=partial(panel.keypad, settings.keypad, owner),
        sound=partial(sound.sound, settings.sound, owner),
    )


def _first_round(
    places: Places, settings: Settings, source: str, levels: set[tuple[str, str]], owner: Owner
) -> Iterator[Finding]:
    """`levels` are those that each device's findings had."""
    if any((part, "fail") in levels for part in ("camera", "calibration", "pins", "keypad")):
        yield Finding(first_round.PART, "skip", "Mend the faults above, and run the doctor again to play it.")
        return
    yield from first_round.first_round(
        settings,
        camera_opener(source, settings),
        load_calibration(places.calibration),
        gpio_factory if ("pins", "ok") in levels else None,
        voiced=("sound", "ok") in levels,
        owner=owner,
    )


def examine(
    places: Places, settings_file: Path, source: str | None, owner: Owner | None
) -> Generator[Finding, None, None]:
    """Each finding as it is made. An owner is walked through every button and LED, and a first round."""
    try:
        settings = load_settings(settings_file)
        yield Finding("settings", "ok", str(settings_file) if settings_file.exists() else "The defaults.")
    except SettingsError as error:
        settings = load_settings()
        yield Finding("settings", "fail", str(error), "Mend the file. The checks below use the defaults.")
    yield from _each(
        service=system.service,
        power=partial(system.power, board()),
        disk=partial(system.disk, places),
        games=partial(games.games, places),
        network=partial(network.network, settings.network, places),
        date=network.date,
        model=camera.model,
    )
    try:
        with borrow_hardware(places):
            source, levels = source or settings.camera.source, set[tuple[str, str]]()
            for finding in _devices(places, settings, source, owner):
                levels.add((finding.part, finding.level))
                yield finding
            if owner and is_device(source):
                yield from _each(round=partial(_first_round, places, settings, source, levels, owner))
    except LendingError as error:
        yield Finding("hardware", "fail", "The camera, the panel and the sound were not checked.", str(error))
