"""The hotspot's name and password, and its profile for NetworkManager.

The service may start a profile but not write one, since that permission would also let it read every stored Wi-Fi
password. So the installer stores what `python -m tabletop.network.hotspot HOTSPOT_JSON INTERFACE` prints.
"""

from __future__ import annotations

import json
import logging
import os
import re
import secrets
import sys
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

from tabletop.session.network import Hotspot

HOTSPOT_ID = "Tabletop hotspot"
CHANNELS = (1, 6, 11)
"""Left to itself NetworkManager may take 13, which some phones cannot see."""
_LETTERS = "acdefhjkmnprtuvwxy3479"  # none is taken for another on a one-inch display
_VERSION = 1
_log = logging.getLogger(__name__)


def hotspot_uuid(hotspot: Hotspot) -> str:
    """By this a profile is known to have the name and password that are on the display."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, hotspot.qr_text))


def keyfile(hotspot: Hotspot, interface: str) -> str:
    """As nm-settings-keyfile(5) describes it. WPA2 on 2.4 GHz is what every phone and every Pi can do."""
    return f"""\
[connection]
id={HOTSPOT_ID}
uuid={hotspot_uuid(hotspot)}
type=wifi
interface-name={interface}
autoconnect=false

[wifi]
ssid={hotspot.name}
mode=ap
band=bg
channel={CHANNELS[zlib.crc32(hotspot.name.encode()) % len(CHANNELS)]}

[wifi-security]
key-mgmt=wpa-psk
psk={hotspot.password}
proto=rsn;
pairwise=ccmp;
group=ccmp;
# 1 is off. A Pi's chip cannot protect management frames as an access point.
pmf=1
wps-method=1

[ipv4]
method=shared
address1=10.42.0.1/24
# "shared" hands out addresses, and would also pass guests on to a cabled network. This lets them reach only the box.
routing-rule1=priority 100 from 0.0.0.0/0 iif {interface} type prohibit

[ipv6]
method=disabled
"""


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


if __name__ == "__main__":
    print(keyfile(load_hotspot(Path(sys.argv[1])), sys.argv[2]), end="")
