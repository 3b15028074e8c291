"""Two things that the kernel knows of the radio and NetworkManager does not tell. Asking takes no privilege."""

from __future__ import annotations

import re
import subprocess

PROGRAM = "/usr/sbin/iw"


def _ask(*words: str) -> str | None:
    try:
        return subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=True, timeout=5).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def nobody_is_joined(interface: str) -> bool:
    """False also when it cannot be known, since closing a hotspot throws its users off."""
    listed = _ask("dev", interface, "station", "dump")
    return listed is not None and "Station " not in listed


def country_is_unset() -> bool:
    """The first country that is listed is the system's, and 00 stands for none."""
    country = re.search(r"^country (\w\w)", _ask("reg", "get") or "", re.MULTILINE)
    return country is not None and country[1] == "00"
