"""NetworkManager, over D-Bus. The service starts and stops stored profiles, and never sees their passwords."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from jeepney import DBusAddress, HeaderFields, Message, MessageFlag, MessageType, new_method_call

from tabletop.network.hotspot import HOTSPOT_ID
from tabletop.rules import TabletopError

NM = "org.freedesktop.NetworkManager"
PERMISSIONS = tuple(f"{NM}.{action}" for action in ("network-control", "wifi.scan", "wifi.share.protected"))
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
_LINK_ACTIVATED = 2


class NetworkError(TabletopError):
    """NetworkManager refused or did not answer."""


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
    up: bool


@dataclass(frozen=True)
class Radio:
    path: str
    interface: str
    on: bool
    can_be_hotspot: bool
    link: Link | None


@dataclass(frozen=True)
class Status:
    radio: Radio | None
    wired: bool


@dataclass(frozen=True)
class Known:
    profile: str
    name: bytes


def _importance(radio: Radio) -> tuple[bool, ...]:
    """Which of several radios to follow."""
    return bool(radio.link and radio.link.id == HOTSPOT_ID), bool(radio.link), radio.on, radio.can_be_hotspot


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
        said = f"{name}: {' '.join(map(str, reply.body))}"
        raise (_GoneError if name.startswith("Unknown") else NetworkError)(f"{method} was refused ({said}).")

    def _get(self, path: str, interface: str, name: str) -> Any:
        return self._call(path, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name)[0][1]

    def _get_all(self, path: str, interface: str) -> dict[str, Any]:
        return _values(self._call(path, "org.freedesktop.DBus.Properties", "GetAll", "s", interface)[0])

    def _link(self, path: str) -> Link | None:
        with suppress(_GoneError):
            if path != _NOTHING:
                link = self._get_all(path, _ACTIVE)
                return Link(path, link["Id"], link["Uuid"], link["State"] == _LINK_ACTIVATED)
        return None

    def status(self) -> Status:
        wired, radios = False, []
        for path in self._get(_ROOT, NM, "Devices"):
            with suppress(_GoneError):
                device = self._get_all(path, _DEVICE)
                kind, state = device["DeviceType"], device["State"]
                wired |= kind == _ETHERNET and state == _ACTIVATED
                if kind == _WIFI and state > _UNMANAGED:
                    able = bool(self._get(path, _WIRELESS, "WirelessCapabilities") & _CAN_BE_ACCESS_POINT)
                    link = self._link(device["ActiveConnection"])
                    radios.append(Radio(path, device["Interface"], state >= _DISCONNECTED, able, link))
        return Status(max(radios, key=_importance, default=None), wired)

    def missing_permissions(self) -> list[str]:
        """Of this process's user."""
        (granted,) = self._call(_ROOT, NM, "GetPermissions")
        return [action for action in PERMISSIONS if granted.get(action) != "yes"]

    def networks_nearby(self, radio: Radio) -> set[bytes]:
        """Their names, from the last scan."""
        nearby = set()
        for path in self._get(radio.path, _WIRELESS, "AccessPoints"):
            with suppress(_GoneError):
                nearby.add(bytes(self._get(path, f"{NM}.AccessPoint", "Ssid")))
        return nearby

    def known_networks(self) -> list[Known]:
        """The Wi-Fi networks that may be joined without being asked."""
        known = []
        for path in self._call(f"{_ROOT}/Settings", f"{NM}.Settings", "ListConnections")[0]:
            with suppress(NetworkError):  # it has just gone, or is another user's
                (settings,) = self._call(path, _PROFILE, "GetSettings")
                general, wifi = (_values(settings.get(part, {})) for part in ("connection", "802-11-wireless"))
                if "ssid" in wifi and wifi.get("mode") != "ap" and general.get("autoconnect", True):
                    known.append(Known(path, bytes(wifi["ssid"])))
        return known

    def profile_with(self, uuid: str) -> str:
        return str(self._call(f"{_ROOT}/Settings", f"{NM}.Settings", "GetConnectionByUuid", "s", uuid)[0])

    def start(self, profile: str) -> None:
        self._call(_ROOT, NM, "ActivateConnection", "ooo", profile, _NOTHING, _NOTHING)

    def stop(self, link: Link) -> None:
        self._call(_ROOT, NM, "DeactivateConnection", "o", link.path)

    def scan(self, radio: Radio) -> None:
        with suppress(NetworkError):  # it is scanning already
            self._call(radio.path, _WIRELESS, "RequestScan", "a{sv}", {})
