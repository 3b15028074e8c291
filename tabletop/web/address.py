"""This machine's addresses and names, found without sending anything."""

from __future__ import annotations

import ipaddress
import socket

import ifaddr

_LIKELY_FIRST = {"wl": 0, "en": 1, "et": 1}
_HOME_DOMAINS = ("", ".local", ".lan", ".home.arpa")


def parse_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(text: str) -> bool:
    address = parse_address(text)
    return address is not None and address.is_loopback


def own_names() -> set[str]:
    """None of these can be registered on the internet, so none can be pointed here by a stranger's site."""
    name = socket.gethostname().lower().partition(".")[0]
    return {"localhost", *(name + domain for domain in _HOME_DOMAINS)}


def network_address() -> str | None:
    """The IPv4 address that a phone is likeliest to reach: Wi-Fi, then Ethernet, then a bridge or a VPN."""
    found = [
        (ipaddress.ip_address(ip.ip).is_link_local, _LIKELY_FIRST.get(adapter.name[:2], 2), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not is_loopback(ip.ip)
    ]
    return min(found, key=lambda candidate: candidate[:2])[2] if found else None


def url_of(address: str, port: int) -> str:
    host = f"[{address}]" if ":" in address else address
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"
