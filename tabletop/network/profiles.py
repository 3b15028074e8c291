"""The two kinds of network, and NetworkManager's profile for each, as nm-settings-dbus(5) describes it."""

from __future__ import annotations

import json
import logging
import os
import re
import secrets
import unicodedata
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tabletop.rules import RefusedError
from tabletop.session.network import Hotspot

HOTSPOT_ID, HOME_ID = "Tabletop hotspot", "Tabletop home: "
MOST_NAME_BYTES, PASSWORD_BYTES = 32, range(8, 64)
_LETTERS = "acdefhjkmnprtuvwxy3479"  # none is taken for another on a one-inch display
_VERSION = 1
_DISABLED = 1
_log = logging.getLogger(__name__)

Profile = dict[str, dict[str, tuple[str, object]]]
"""Each value comes with its D-Bus type."""


@dataclass(frozen=True)
class HomeNetwork:
    name: str
    password: str = field(repr=False)
    """Empty for an open network."""
    hidden: bool = False
    wpa3_only: bool = False


def _is_plain(text: str) -> bool:
    return not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)


def home_network(name: str, password: str, seen: Mapping[str, bool]) -> HomeNetwork:
    """`seen` says of each network nearby whether it takes WPA3 alone. Raises RefusedError."""
    if name not in seen:  # a phone's keyboard adds a capital or a space of its own accord
        alike = [each for each in seen if each.strip().casefold() == name.strip().casefold()]
        name = alike[0] if len(alike) == 1 else name
    if not (_is_plain(name) and 0 < len(name.encode()) <= MOST_NAME_BYTES):
        raise RefusedError("network-bad-name", most=MOST_NAME_BYTES)
    fits = _is_plain(password) and (
        len(password.encode()) in PASSWORD_BYTES or re.fullmatch("[0-9a-fA-F]{64}", password)
    )
    if password and not fits:
        raise RefusedError("network-bad-password", least=PASSWORD_BYTES[0], most=PASSWORD_BYTES[-1])
    return HomeNetwork(name, password, name not in seen, seen.get(name, False))


def _profile(profile_id: str, profile_uuid: uuid.UUID, name: str, mode: str) -> Profile:
    return {
        "connection": {"id": ("s", profile_id), "uuid": ("s", str(profile_uuid)), "type": ("s", "802-11-wireless")},
        "802-11-wireless": {"ssid": ("ay", name.encode()), "mode": ("s", mode)},
    }


def home_profile(home: HomeNetwork) -> Profile:
    profile = _profile(HOME_ID + home.name, uuid.uuid4(), home.name, "infrastructure")
    profile["802-11-wireless"]["hidden"] = ("b", home.hidden)
    if home.password:
        management = "sae" if home.wpa3_only else "wpa-psk"
        profile["802-11-wireless-security"] = {"key-mgmt": ("s", management), "psk": ("s", home.password)}
    return profile | {"ipv4": {"method": ("s", "auto")}, "ipv6": {"method": ("s", "auto")}}


def hotspot_uuid(hotspot: Hotspot) -> uuid.UUID:
    """By this a hotspot that an earlier run left open is known to have the name and password on the display."""
    return uuid.uuid5(uuid.NAMESPACE_URL, hotspot.qr_text)


def hotspot_profile(hotspot: Hotspot) -> Profile:
    """WPA2 on 2.4 GHz, which every phone and every Pi can do."""
    profile = _profile(HOTSPOT_ID, hotspot_uuid(hotspot), hotspot.name, "ap")
    profile["connection"]["autoconnect"] = ("b", False)
    profile["802-11-wireless"]["band"] = ("s", "bg")
    profile["802-11-wireless-security"] = {
        "key-mgmt": ("s", "wpa-psk"),
        "psk": ("s", hotspot.password),
        "proto": ("as", ["rsn"]),
        "pairwise": ("as", ["ccmp"]),
        "group": ("as", ["ccmp"]),
        "pmf": ("i", _DISABLED),  # a Pi's chip cannot protect management frames as an access point
        "wps-method": ("u", _DISABLED),
    }
    return profile | {"ipv4": {"method": ("s", "shared")}, "ipv6": {"method": ("s", "ignore")}}


def load_hotspot(file: Path) -> Hotspot:
    """The box's name and password, made up the first time and kept, so that phones rejoin by themselves."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(file.read_bytes())
        if re.fullmatch(r"[\w-]{1,32}\n[\w-]{8,63}", kept["name"] + "\n" + kept["password"], re.ASCII):
            return Hotspot(kept["name"], kept["password"])
    if os.path.lexists(file):
        _log.warning("%s cannot be used, so the hotspot gets a new name and password.", file)
    tag, password = ("".join(secrets.choice(_LETTERS) for _ in range(length)) for length in (4, 10))
    hotspot = Hotspot(f"Tabletop-{tag.upper()}", password)
    try:
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o660), "w") as stored:
            print(
                json.dumps({"version": _VERSION, "name": hotspot.name, "password": password}), file=stored, flush=True
            )
            os.fsync(stored.fileno())
    except OSError as error:
        _log.warning("The hotspot's password cannot be kept, so it will change at the next start: %s", error)
    return hotspot
