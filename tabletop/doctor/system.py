"""The computer under the game: its service, power and disk."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tabletop.doctor.finding import Finding, join_group
from tabletop.storage.places import Places

_FULL_MB, _LOW_MB = 50, 500
_LOW_NOW, _HOT_NOW, _LOW_EARLIER, _HOT_EARLIER = 0x1, 0xE, 0x10000, 0xE0000  # bits of `vcgencmd get_throttled`
_DEVICE_GROUPS = ("video", "gpio", "i2c", "audio", "input")
_READ_THE_LOG = "See why with: journalctl -u tabletop -e"
_REINSTALL = "Run: sudo bash systemd/install.sh"


def _output(*command: str) -> str:
    """Empty if the program is missing, fails or hangs."""
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return ""


def service() -> Iterator[Finding]:
    shown = _output("systemctl", "show", "tabletop.service", "-p", "LoadState,ActiveState,UnitFileState,NRestarts")
    unit = dict(re.findall(r"^(\w+)=(.*)$", shown, re.MULTILINE))
    if not unit:
        yield Finding("service", "skip", "systemd is not running here.")
        return
    if unit["LoadState"] == "not-found":
        yield Finding("service", "skip", "Not installed.", "To boot into the game: sudo bash systemd/install.sh")
        return
    restarts = int(unit.get("NRestarts") or 0)
    if unit["ActiveState"] == "inactive":
        yield Finding("service", "fail", "Stopped.", "Run: sudo systemctl start tabletop")
    elif unit["ActiveState"] == "activating" and not restarts:
        yield Finding("service", "warn", "Still starting.", "Try again in a minute.")
    elif unit["ActiveState"] != "active":
        yield Finding("service", "fail", "It does not stay running.", _READ_THE_LOG)
    elif restarts:
        yield Finding("service", "warn", f"Running. Restarts after a crash or a hang: {restarts}.", _READ_THE_LOG)
    else:
        yield Finding("service", "ok", "Running.")
    if unit.get("UnitFileState") != "enabled":
        yield Finding("service", "warn", "It does not start at boot.", "Run: sudo systemctl enable tabletop")
    joined = _output("id", "-nG", "tabletop").split()
    if missing := [group for group in _DEVICE_GROUPS if group not in joined and _output("getent", "group", group)]:
        yield Finding("service", "fail", f"Its user is not in the group {' or '.join(missing)}.", _REINSTALL)


def power(board: str | None) -> Iterator[Finding]:
    if board is None:
        yield Finding("power", "skip", "This is no Raspberry Pi.")
        return
    if not (reported := re.search(r"throttled=(0x[0-9a-f]+)", _output("vcgencmd", "get_throttled"))):
        yield Finding("power", "warn", "vcgencmd does not answer.", join_group("video"))
        return
    flags, supply = int(reported[1], 16), "Use the official supply, with no USB extension, and unplug what you can."
    if flags & _LOW_NOW:
        yield Finding("power", "fail", "The voltage is too low, which corrupts cards and drops cameras.", supply)
    elif flags & _LOW_EARLIER:
        yield Finding("power", "warn", "The voltage has been too low since the last boot.", supply)
    elif flags & (_HOT_NOW | _HOT_EARLIER):  # low voltage throttles too, so this is heat only without it
        yield Finding("power", "warn", "The Pi has slowed down to keep cool.", "Fit a cooler, and clear the vents.")
    else:
        yield Finding("power", "ok", f"{board}: no low voltage or overheating since the last boot.")


def disk(places: Places) -> Iterator[Finding]:
    try:
        places.root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=places.root) as trial:
            trial.write(bytes(4096))
            trial.flush()
            os.fsync(trial.fileno())
    except PermissionError:
        yield Finding("disk", "fail", f"This login may not write to {places.root}.", join_group("tabletop"))
        return
    except OSError as error:
        remedy = "Make room if it is full. A card that turns read-only is worn out: copy the games off and replace it."
        yield Finding("disk", "fail", f"{places.root} cannot be written: {error.strerror}.", remedy)
        return
    free_mb = shutil.disk_usage(places.root).free // 10**6
    said = f"{free_mb:,} MB free for {places.root}."
    if free_mb < _LOW_MB:
        remedy = "Run sudo apt clean, or lower evidence.cap_mb in the settings."
        yield Finding("disk", "fail" if free_mb < _FULL_MB else "warn", said, remedy)
    else:
        yield Finding("disk", "ok", said)
    if barred := _barred(places.root):
        remedy = f"Run: sudo chown -R tabletop: {places.root} && sudo chmod -R g+rwX {places.root}"
        yield Finding("disk", "fail", f"The service and the owner do not share {barred}.", remedy)


def _barred(root: Path) -> Path | None:
    """In a folder shared through its group, a file of somebody else's that the folder's own user cannot write."""
    folder = root.stat()
    for path in root.iterdir() if folder.st_mode & 0o2000 else ():
        file = path.lstat()
        shared = file.st_gid == folder.st_gid and file.st_mode & 0o060 == 0o060
        read_only_will_do = path.suffix != "" and not path.name.startswith(("games", ".")) and file.st_mode & 0o004
        if file.st_uid != folder.st_uid and not shared and not read_only_will_do:
            return path
    return None
