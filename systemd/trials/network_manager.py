"""Check the tests' stand-in for NetworkManager against that program's own interface files. No daemon is run.

apt-get download network-manager network-manager-dev
for package in *.deb; do dpkg -x "$package" ROOT; done
python -m systemd.trials.network_manager ROOT
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

from tabletop.network.manager import PERMISSIONS
from tests.network.stand_in import METHODS, StandIn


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
    check_calls(Path(sys.argv[1]))
