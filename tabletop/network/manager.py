"""NetworkManager, over D-Bus. A name or a password travels as a typed value, never through a command line or a file."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from jeepney import DBusAddress, HeaderFields, Message, MessageFlag, MessageType, new_method_call

from tabletop.network.profiles import Profile
from tabletop.rules import TabletopError

NM = "org.freedesktop.NetworkManager"
PERMISSIONS = tuple(
    f"{NM}.{action}" for action in ("network-control", "settings.modify.system", "wifi.scan", "wifi.share.protected")
)
"""All that systemd/tabletop-network.rules grants."""
_ROOT, _NOTHING = "/org/freedesktop/NetworkManager", "/"
_DEVICE, _WIRELESS, _ACTIVE, _PROFILE = (
    f"{NM}.{name}" for name in ("Device", "Device.Wireless", "Connection.Active", "Settings.Connection")
)
_PATIENCE_S = 5

# From nm-dbus-interface.h.
_ETHERNET, _WIFI = 1, 2
_UNMANAGED, _DISCONNECTED, _ACTIVATED = 10, 30, 100
_CAN_BE_ACCESS_POINT = 0x40
_KEY_PSK, _KEY_SAE = 0x100, 0x400
_VOLATILE, _TO_DISK = 0x4, 0x1

Progress = Literal["down", "coming", "up"]
_PROGRESS: dict[int, Progress] = {1: "coming", 2: "up"}


class NetworkError(TabletopError):
    """NetworkManager refused or did not answer. The message holds no password."""


class _GoneError(NetworkError):
    """It has removed the object asked about."""


class Bus(Protocol):
    def send_and_get_reply(self, message: Message, *, timeout: float) -> Message: ...

    def close(self) -> None: ...


def system_bus() -> Bus:
    from jeepney.io.blocking import open_dbus_connection

    bus: Bus = open_dbus_connection("SYSTEM")
    return bus


@dataclass(frozen=True)
class Link:
    """What the Wi-Fi device is connected or connecting by."""

    path: str
    id: str
    uuid: str
    profile: str
    progress: Progress


@dataclass(frozen=True)
class Known:
    profile: str
    id: str
    name: str


@dataclass(frozen=True)
class Status:
    radio: str | None = None
    """The Wi-Fi device, if NetworkManager has one."""
    radio_on: bool = False
    can_be_hotspot: bool = False
    link: Link | None = None
    wired: bool = False


def _values(typed: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in typed.items()}


class NetworkManager:
    """For one thread. Every method raises NetworkError."""

    def __init__(self, connect: Callable[[], Bus] = system_bus) -> None:
        self._connect = connect
        self._bus: Bus | None = None

    def close(self) -> None:
        if self._bus:
            self._bus.close()
            self._bus = None

    def _call(self, path: str, interface: str, method: str, signature: str | None = None, *values: object) -> Any:
        message = new_method_call(DBusAddress(path, NM, interface), method, signature, values)
        message.header.flags |= MessageFlag.no_auto_start
        try:
            self._bus = self._bus or self._connect()
            reply = self._bus.send_and_get_reply(message, timeout=_PATIENCE_S)
        except (OSError, ValueError) as error:
            self.close()
            raise NetworkError(f"The system bus does not answer ({error or type(error).__name__}).") from None
        if reply.header.message_type != MessageType.error:
            return reply.body
        name = reply.header.fields[HeaderFields.error_name].rpartition(".")[2]
        if name in ("NameHasNoOwner", "ServiceUnknown"):
            raise NetworkError("NetworkManager is not running.")
        # A complaint about a profile might quote its password.
        said = name if signature and "a{sa{sv}}" in signature else f"{name}: {' '.join(map(str, reply.body))}"
        raise (_GoneError if name.startswith("Unknown") else NetworkError)(f"{method} was refused ({said}).")

    def _get(self, path: str, interface: str, name: str) -> Any:
        return self._call(path, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name)[0][1]

    def _get_all(self, path: str, interface: str) -> dict[str, Any]:
        return _values(self._call(path, "org.freedesktop.DBus.Properties", "GetAll", "s", interface)[0])

    def link(self, path: str) -> Link | None:
        """None once it has ended."""
        with suppress(_GoneError):
            if path != _NOTHING:
                link = self._get_all(path, _ACTIVE)
                # Unknown is where a link waits for the one before it to end.
                progress = _PROGRESS.get(link["State"] or 1, "down")
                return Link(path, link["Id"], link["Uuid"], link["Connection"], progress)
        return None

    def status(self) -> Status:
        wired, radios = False, []
        for device in self._get(_ROOT, NM, "Devices"):
            with suppress(_GoneError):
                if (kind := self._get(device, _DEVICE, "DeviceType")) in (_ETHERNET, _WIFI):
                    state = self._get(device, _DEVICE, "State")
                    wired |= kind == _ETHERNET and state == _ACTIVATED
                    if kind == _WIFI and state > _UNMANAGED:
                        able = bool(self._get(device, _WIRELESS, "WirelessCapabilities") & _CAN_BE_ACCESS_POINT)
                        link = self.link(self._get(device, _DEVICE, "ActiveConnection"))
                        radios.append(Status(device, state >= _DISCONNECTED, able, link))
        best = max(radios, key=lambda each: (bool(each.link), each.radio_on, each.can_be_hotspot), default=Status())
        return Status(best.radio, best.radio_on, best.can_be_hotspot, best.link, wired)

    def missing_permissions(self) -> list[str]:
        """Of this process's user."""
        (granted,) = self._call(_ROOT, NM, "GetPermissions")
        return [action for action in PERMISSIONS if granted.get(action) != "yes"]

    def networks_nearby(self, radio: str) -> dict[str, bool]:
        """From the last scan, the strongest first: each name, and whether it takes WPA3 alone."""
        points = []
        for path in self._get(radio, _WIRELESS, "AccessPoints"):
            with suppress(_GoneError, UnicodeDecodeError):
                point = self._get_all(path, f"{NM}.AccessPoint")
                wpa3_only = point["RsnFlags"] & (_KEY_PSK | _KEY_SAE) == _KEY_SAE
                points.append((-point["Strength"], bytes(point["Ssid"]).decode(), wpa3_only))
        nearby: dict[str, bool] = {}
        for _, name, wpa3_only in sorted(points):
            if name.strip("\0"):
                nearby[name] = nearby.get(name, True) and wpa3_only
        return nearby

    def known_networks(self) -> list[Known]:
        """The Wi-Fi networks that may be joined without being asked."""
        known = []
        for path in self._call(f"{_ROOT}/Settings", f"{NM}.Settings", "ListConnections")[0]:
            with suppress(NetworkError):  # it has just gone, or is another user's
                (settings,) = self._call(path, _PROFILE, "GetSettings")
                general, wifi = (_values(settings.get(part, {})) for part in ("connection", "802-11-wireless"))
                if "ssid" in wifi and wifi.get("mode") != "ap" and general.get("autoconnect", True):
                    known.append(Known(path, general["id"], bytes(wifi["ssid"]).decode(errors="replace")))
        return known

    def start(self, radio: str, profile: Profile) -> str:
        """Gives the link's path. The profile goes when the link ends, so a failure or a power cut leaves nothing."""
        arguments = profile, radio, _NOTHING, {"persist": ("s", "volatile")}
        return str(self._call(_ROOT, NM, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments)[1])

    def keep(self, link: Link) -> None:
        """Store a profile that `start` made, in place of older ones with its id."""
        if self._get(link.profile, _PROFILE, "Flags") & _VOLATILE:
            self._call(link.profile, _PROFILE, "Update2", "a{sa{sv}}ua{sv}", {}, _TO_DISK, {})
            for known in self.known_networks():
                if known.id == link.id and known.profile != link.profile:
                    self._call(known.profile, _PROFILE, "Delete")

    def stop(self, link: Link) -> None:
        self._call(_ROOT, NM, "DeactivateConnection", "o", link.path)

    def scan(self, radio: str) -> None:
        with suppress(NetworkError):  # it is scanning already
            self._call(radio, _WIRELESS, "RequestScan", "a{sv}", {})

    def join(self, radio: str, known: Known) -> None:
        self._call(_ROOT, NM, "ActivateConnection", "ooo", known.profile, radio, _NOTHING)
