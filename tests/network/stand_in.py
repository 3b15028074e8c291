"""A stand-in for NetworkManager at the level of D-Bus messages, with one radio and the routers around it.

Its methods, signatures and numbers are those of NetworkManager 1.42's interface files.
"""

import configparser
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from jeepney import HeaderFields, Message, new_error, new_method_return

from tabletop.network import iw
from tabletop.network.hotspot import keyfile, load_hotspot
from tabletop.network.manager import NetworkManager
from tabletop.network.wifi import Wifi

NM, ROOT = "org.freedesktop.NetworkManager", "/org/freedesktop/NetworkManager"
LOOPBACK, CABLE, RADIO = (f"{ROOT}/Devices/{number}" for number in (1, 2, 3))
RULES = Path(__file__).parents[2] / "systemd" / "tabletop-network.rules"
WAITING, ACTIVATING, ACTIVATED = 0, 1, 2
METHODS = {
    "Get": ("org.freedesktop.DBus.Properties", "ss", "v"),
    "GetAll": ("org.freedesktop.DBus.Properties", "s", "a{sv}"),
    "GetPermissions": (NM, None, "a{ss}"),
    "ActivateConnection": (NM, "ooo", "o"),
    "DeactivateConnection": (NM, "o", None),
    "RequestScan": (f"{NM}.Device.Wireless", "a{sv}", None),
    "ListConnections": (f"{NM}.Settings", None, "ao"),
    "GetSettings": (f"{NM}.Settings.Connection", None, "a{sa{sv}}"),
    "GetConnectionByUuid": (f"{NM}.Settings", "s", "o"),
}


_PARSED = {}


def over_the_wire(message):
    """As the other side would receive it. Parsing is slow, and most messages repeat."""
    message.header.serial = 1
    if (key := repr((message.header.fields, message.body))) not in _PARSED:
        _PARSED[key] = Message.from_buffer(message.serialise())
    return _PARSED[key]


class RefusalError(Exception):
    pass


@dataclass
class Stored:
    settings: dict

    def value(self, section, key):
        return self.settings.get(section, {}).get(key, (None, None))[1]

    @property
    def name(self):
        return bytes(self.value("802-11-wireless", "ssid")).decode()

    @property
    def password(self):
        return self.value("802-11-wireless-security", "psk") or ""

    @property
    def is_hotspot(self):
        return self.value("802-11-wireless", "mode") == "ap"


@dataclass
class Link:
    path: str
    profile: str
    since: float
    state: int = WAITING


@dataclass
class StandIn:
    routers: dict = field(default_factory=dict)
    """The password of each network in range."""
    profiles: dict = field(default_factory=dict)
    granted: set = field(default_factory=lambda: set(re.findall(rf'"{NM}\.(.+?)"', RULES.read_text())))
    now: float = 0.0
    link: Link | None = None
    running: bool = True
    cable: bool = False
    radio_state: int | None = 30
    capabilities: int = 0x7FF
    hotspot_works: bool = True
    refuses_after_s: float = 20
    country: str = "ES"
    phones: int = 0
    """How many are on the hotspot."""
    numbers: itertools.count = field(default_factory=lambda: itertools.count(1))

    @property
    def on(self):
        """The profile that is up."""
        return self.profiles[self.link.profile] if self.link and self.link.state == ACTIVATED else None

    def know(self, name, password, autoconnect=True):
        settings = {
            "connection": {"id": ("s", "preconfigured"), "uuid": ("s", name), "autoconnect": ("b", autoconnect)},
            "802-11-wireless": {"ssid": ("ay", name.encode())},
            "802-11-wireless-security": {"psk": ("s", password)},
        }
        self.profiles[f"{ROOT}/Settings/{next(self.numbers)}"] = Stored(settings)

    def install(self, text):
        """What the installer does with the hotspot's keyfile."""
        (read := configparser.ConfigParser()).read_string(text)
        settings = {
            "connection": {key: ("s", read["connection"][key]) for key in ("id", "uuid")},
            "802-11-wireless": {"ssid": ("ay", read["wifi"]["ssid"].encode()), "mode": ("s", read["wifi"]["mode"])},
            "802-11-wireless-security": {"psk": ("s", read["wifi-security"]["psk"])},
        }
        self.profiles[f"{ROOT}/Settings/{next(self.numbers)}"] = Stored(settings)

    def iw(self, *words):
        """What that program prints."""
        if words == ("reg", "get"):
            return f"global\ncountry {self.country}: DFS-UNSET\n\nphy#0\ncountry 99: DFS-UNSET\n"
        assert words == ("dev", "wlan0", "station", "dump")
        return "Station 02:00:00:00:00:01 (on wlan0)\n\tinactive time:\t9000 ms\n" * self.phones

    def pass_a_second(self):
        """Nothing connects of its own accord, as after NetworkManager has given up on a network."""
        self.now += 1
        if link := self.link:
            profile, age = self.profiles[link.profile], self.now - link.since
            works = self.hotspot_works if profile.is_hotspot else self.routers.get(profile.name) == profile.password
            if not works and (link.state == ACTIVATED or age > self.refuses_after_s):
                self.disconnect()
            elif age > 2:
                link.state = ACTIVATED if works and age > 6 else ACTIVATING

    def disconnect(self):
        self.link = None

    def close(self):
        pass

    def send_and_get_reply(self, sent, *, timeout):
        call = over_the_wire(sent)
        path, interface, method = (call.header.fields[HeaderFields[name]] for name in ("path", "interface", "member"))
        assert METHODS[method][:2] == (interface, call.header.fields.get(HeaderFields.signature))
        try:
            if not self.running:
                raise RefusalError("org.freedesktop.DBus.Error.NameHasNoOwner")
            body = getattr(self, "_" + re.sub(r"\B([A-Z])", r"_\1", method).lower())(path, *call.body)
            reply = new_method_return(call, METHODS[method][2], body or ())
        except RefusalError as refusal:
            reply = new_error(call, refusal.args[0], "s", (f"refused {call.body}",))
        return over_the_wire(reply)

    def _need(self, *actions):
        if not self.granted.issuperset(actions):
            raise RefusalError(f"{NM}.PermissionDenied")

    def _objects(self):
        # A link that waits for the one before it is not the device's yet, and a hotspot sees no other network.
        link, scanning = self.link, not (self.link and self.profiles[self.link.profile].is_hotspot)
        points = {f"{ROOT}/AccessPoint/{n}": name for n, name in enumerate(self.routers) if scanning}
        devices = {LOOPBACK: (32, 100), CABLE: (1, 100 if self.cable else 20)}
        if self.radio_state is not None:
            devices[RADIO] = 2, 100 if self.on else 50 if link else self.radio_state
        yield (ROOT, NM), {"Devices": ("ao", list(devices))}
        for path, (kind, state) in devices.items():
            active = link.path if path == RADIO and link and link.state else "/"
            device = {"DeviceType": ("u", kind), "State": ("u", state), "ActiveConnection": ("o", active)}
            yield (path, f"{NM}.Device"), device | {"Interface": ("s", "wlan0" if path == RADIO else "other")}
        wireless = {"WirelessCapabilities": ("u", self.capabilities), "AccessPoints": ("ao", list(points))}
        yield (RADIO, f"{NM}.Device.Wireless"), wireless
        for path, name in points.items():
            yield (path, f"{NM}.AccessPoint"), {"Ssid": ("ay", name.encode())}
        if link:
            named = self.profiles[link.profile].settings["connection"]
            active = {"Id": named["id"], "Uuid": named["uuid"], "State": ("u", link.state)}
            yield (link.path, f"{NM}.Connection.Active"), active

    def _get_all(self, path, interface):
        if (properties := next((each for key, each in self._objects() if key == (path, interface)), None)) is None:
            raise RefusalError("org.freedesktop.DBus.Error.UnknownMethod")
        return (properties,)

    def _get(self, path, interface, name):
        return (self._get_all(path, interface)[0][name],)

    def _get_permissions(self, _):
        return ({f"{NM}.{action}": "yes" for action in self.granted},)

    def _activate(self, profile):
        self.disconnect()
        self.link = Link(f"{ROOT}/ActiveConnection/{next(self.numbers)}", profile, self.now)
        return self.link.path

    def _activate_connection(self, _, profile, *paths):
        self._need("network-control", *["wifi.share.protected"] * self.profiles[profile].is_hotspot)
        assert paths == ("/", "/")
        return (self._activate(profile),)

    def _deactivate_connection(self, _, path):
        self._need("network-control")
        assert path == self.link.path
        self.disconnect()

    def _request_scan(self, *_):
        self._need("wifi.scan")

    def _list_connections(self, _):
        return (list(self.profiles),)

    def _get_settings(self, path):
        return ({name: part for name, part in self.profiles[path].settings.items() if "security" not in name},)

    def _get_connection_by_uuid(self, _, uuid):
        for path, profile in self.profiles.items():
            if profile.value("connection", "uuid") == uuid:
                return (path,)
        raise RefusalError(f"{NM}.Settings.InvalidConnection")


class Box:
    """The real Wi-Fi logic on a stand-in, in simulated seconds."""

    def __init__(self, session, places, **world):
        self.session, self.places, self.world = session, places, StandIn(**world)
        self.world.install(keyfile(load_hotspot(places.hotspot), "wlan0"))
        self.restart()

    def restart(self):
        self.hotspot = load_hotspot(self.places.hotspot)
        self.manager = NetworkManager(lambda: self.world)
        self.wifi = Wifi(self.session, self.manager, self.hotspot, lambda: self.world.now)

    def wait(self, seconds):
        with mock.patch.object(iw, "_ask", self.world.iw):
            for _ in range(seconds // 2):
                self.world.pass_a_second()
                self.world.pass_a_second()
                self.wifi.step()
        return self

    @property
    def on(self):
        return self.world.on and self.world.on.name

    @property
    def shows_hotspot(self):
        """Which the display must do exactly when phones can join by it."""
        shown, on = self.session.snapshot.hotspot, self.world.on
        assert (shown and (shown.name, shown.password)) == ((on.name, on.password) if on and on.is_hotspot else None)
        return shown is not None

    @property
    def notices(self):
        return [notice.key for notice in self.session.snapshot.notices]
