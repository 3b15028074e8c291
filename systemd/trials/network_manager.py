"""Check the Wi-Fi's profiles, calls and permissions against NetworkManager's own library and files. No daemon is run.

apt-get download libnm0 network-manager network-manager-dev
for package in *.deb; do dpkg -x "$package" ROOT; done
python -m systemd.trials.network_manager ROOT
"""

import ctypes
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from tabletop.network.manager import PERMISSIONS
from tabletop.network.profiles import HomeNetwork, home_profile, hotspot_profile
from tabletop.session.network import Hotspot
from tests.network.stand_in import METHODS, StandIn

NOT_HIDDEN = ("hidden", "b", False)


def variant_text(profile):
    def typed(kind, value):
        return f"<@{kind} {json.dumps(list(value) if kind == 'ay' else value, ensure_ascii=False)}>"

    sections = ({key: typed(*value) for key, value in section.items()} for section in profile.values())
    bodies = (", ".join(f"'{key}': {value}" for key, value in section.items()) for section in sections)
    return "{" + ", ".join(f"'{name}': {{{body}}}" for name, body in zip(profile, bodies, strict=True)) + "}"


def as_libnm_keeps_it(libnm, profile):
    """Empty if libnm finds the profile or its secrets invalid."""
    for name in ("g_variant_parse", "nm_simple_connection_new_from_dbus", "nm_connection_to_dbus"):
        getattr(libnm, name).restype = ctypes.c_void_p
    libnm.g_variant_print.restype = ctypes.c_char_p
    variant = ctypes.c_void_p(libnm.g_variant_parse(None, variant_text(profile).encode(), None, None, None))
    assert variant
    made = ctypes.c_void_p(libnm.nm_simple_connection_new_from_dbus(variant, None))
    if not (made and libnm.nm_connection_verify(made, None) and libnm.nm_connection_verify_secrets(made, None)):
        return ""
    return libnm.g_variant_print(ctypes.c_void_p(libnm.nm_connection_to_dbus(made, 0)), False).decode()


def check_profiles(root):
    libnm = ctypes.CDLL(str(next(root.glob("usr/lib/*/libnm.so.0"))))
    homes = [("Casa", "correct horse"), ('$(x); "é" \\', "a" * 63, True), ("☕", "F0" * 32), ("Open", "")]
    homes.append(("New", "wpa3 only", False, True))
    profiles = [
        hotspot_profile(Hotspot("Tabletop-7K3F", "acdefhjkmn")),
        *(home_profile(HomeNetwork(*h)) for h in homes),
    ]
    for profile in profiles:
        kept = as_libnm_keeps_it(libnm, profile)
        # It drops a key that it does not know, and one that has its default value.
        given = [key for section in profile.values() for key, value in section.items() if (key, *value) != NOT_HIDDEN]
        assert all(f"'{key}': " in kept for key in given), (profile, kept)
    assert not as_libnm_keeps_it(libnm, home_profile(HomeNetwork("Casa", "short")))
    print(f"libnm accepts {len(profiles)} profiles with every key, and refuses a short password.")


def check_calls(root):
    files = root.glob("usr/share/dbus-1/interfaces/*.xml")
    interfaces = {each.get("name"): each for file in files for each in ElementTree.parse(file).iter("interface")}
    for name, (interface, *signatures) in METHODS.items():
        if interface != "org.freedesktop.DBus.Properties":
            arguments = interfaces[interface].find(f"method[@name='{name}']").findall("arg")
            real = ["".join(a.get("type") for a in arguments if a.get("direction") == way) for way in ("in", "out")]
            assert real == [signature or "" for signature in signatures], name
    world = StandIn(routers={"Casa": ""})
    world.know("Casa", "")
    world._activate(next(iter(world.profiles)))
    for (_, interface), properties in world._objects():
        for name, (kind, _) in properties.items():
            assert interfaces[interface].find(f"property[@name='{name}']").get("type") == kind, name
    policy = ElementTree.parse(root / "usr/share/polkit-1/actions/org.freedesktop.NetworkManager.policy")
    assert {action.get("id") for action in policy.iter("action")}.issuperset(PERMISSIONS)
    print("The stand-in's methods and properties, and the permissions, are NetworkManager's.")


if __name__ == "__main__":
    check_profiles(Path(sys.argv[1]))
    check_calls(Path(sys.argv[1]))
