"""The installed box's Wi-Fi and its date. Nothing is changed, and no password is shown."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tabletop.doctor.finding import Finding
from tabletop.network import iw
from tabletop.network.hotspot import HOTSPOT_ID
from tabletop.network.manager import NetworkError, NetworkManager, Status
from tabletop.network.running import SERVICE_REPORT, read_report
from tabletop.settings.file import NetworkSettings
from tabletop.storage.places import Places
from tabletop.system.calendar import has_network_time

UNIT = Path("/etc/systemd/system/tabletop.service")
PROFILE = Path("/etc/NetworkManager/system-connections/tabletop-hotspot.nmconnection")
_REINSTALL = "Run: sudo bash systemd/install.sh"


def _connection(status: Status, places: Places) -> Finding:
    link = status.radio.link if status.radio and status.radio.link and status.radio.link.up else None
    if link and link.id == HOTSPOT_ID:
        return Finding("network", "ok", f"The hotspot is open. Its name and password are in {places.hotspot}.")
    if link or status.wired:
        return Finding("network", "ok", f"On {link.id!r}." if link else "On a cable.")
    return Finding("network", "warn", "On no network.", "The running service opens its hotspot within two minutes.")


def _hotspot(status: Status) -> Finding:
    missing, fault = read_report(SERVICE_REPORT)
    if status.radio is None:
        remedy = "If there is one, see why with: nmcli device. To do without, set network.hotspot = false."
        return Finding("hotspot", "warn", "NetworkManager has no Wi-Fi device.", remedy)
    if not status.radio.on or iw.country_is_unset():
        said = "No Wi-Fi country is set." if iw.country_is_unset() else "Wi-Fi is off."
        remedy = "Set the WLAN country in sudo raspi-config, then run: sudo nmcli radio wifi on"
        return Finding("hotspot", "warn" if status.radio.on else "fail", said, remedy)
    if not status.radio.can_be_hotspot:
        return Finding("hotspot", "fail", "The Wi-Fi device cannot be a hotspot.", "Use the Pi's own, or a router.")
    if not shutil.which("dnsmasq", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin"):
        return Finding("hotspot", "fail", "dnsmasq is missing, so phones would get no address.", _REINSTALL)
    if not os.access(iw.PROGRAM, os.X_OK):
        return Finding("hotspot", "warn", "iw is missing, so an unused hotspot would never close.", _REINSTALL)
    if not PROFILE.exists():
        return Finding("hotspot", "fail", "NetworkManager has no profile for the hotspot.", f"{_REINSTALL} --hotspot")
    if missing:
        return Finding("hotspot", "fail", f"The service lacks the permission {', '.join(missing)}.", _REINSTALL)
    if fault:
        return Finding("hotspot", "fail", fault, f"{_REINSTALL} --hotspot, or: journalctl -u NetworkManager -e")
    return Finding("hotspot", "ok", "Nothing stands in its way.")


def network(settings: NetworkSettings, places: Places, manager: NetworkManager | None = None) -> Iterator[Finding]:
    if not (UNIT.exists() and settings.hotspot):
        why = "Only the installed service opens a hotspot." if settings.hotspot else "network.hotspot is false."
        yield Finding("network", "skip", why)
        return
    try:
        with closing(manager or NetworkManager()) as opened:
            status = opened.status()
    except NetworkError as error:
        remedy = "There is no hotspot without it. Run: sudo systemctl enable --now NetworkManager"
        yield Finding("network", "warn", str(error), f"{remedy}, or set network.hotspot = false.")
        return
    yield _connection(status, places)
    yield _hotspot(status)


def date() -> Iterator[Finding]:
    now = time.strftime("%Y-%m-%d %H:%M %Z")
    if has_network_time():
        yield Finding("date", "ok", f"{now}.")
    else:
        yield Finding("date", "skip", f"{now}, with no network time. Games are dated by the phones that join.")
