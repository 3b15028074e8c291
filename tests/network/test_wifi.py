"""The hotspot and the home network, against a stand-in for NetworkManager."""

import re

import pytest

from tabletop.network.manager import NM, PERMISSIONS, NetworkError, NetworkManager
from tabletop.network.running import REPORT, read_report, run_wifi
from tabletop.network.wifi import ASKED_S, CONNECTING_S, SEARCH_S, UNUSED_S
from tabletop.rules import RefusedError
from tabletop.settings.file import NetworkSettings
from tests.network.stand_in import Box, StandIn
from tests.web.props import until

HOME, SECRET = "Casa", "correct horse"
OPENS_S = SEARCH_S + 12


@pytest.fixture
def home(session, places):
    box = Box(session, places, routers={HOME: SECRET})
    box.world.know(HOME, SECRET)
    return box.wait(12)


@pytest.fixture
def pub(session, places):
    return Box(session, places, routers={HOME: SECRET, "The Anchor": "beer4all"}).wait(OPENS_S)


def test_with_no_known_network_a_protected_hotspot_opens_and_stays(pub):
    assert (pub.shows_hotspot, pub.notices, pub.world.saved) == (True, [], [])
    assert re.fullmatch(r"WIFI:T:WPA;S:Tabletop-\w{4};P:\w{10};;", pub.session.snapshot.hotspot.qr_text)
    link = pub.world.link
    assert pub.wait(UNUSED_S + 20).world.link is link


def test_a_known_network_or_a_cable_needs_no_hotspot(home):
    assert (home.wait(OPENS_S * 2).on, home.shows_hotspot) == (HOME, False)
    home.world.routers, home.world.cable = {}, True
    assert (home.wait(OPENS_S * 2).on, home.wifi.mode) == (None, "online")


def test_a_short_loss_of_the_network_is_waited_out(home):
    routers, home.world.routers = home.world.routers, {}
    home.wait(SEARCH_S // 2).world.routers = routers
    assert not any(home.wait(2).session.snapshot.hotspot for _ in range(OPENS_S))
    assert home.on == HOME


def test_a_lost_network_brings_the_hotspot_and_is_rejoined_when_it_returns(home):
    routers, home.world.routers = home.world.routers, {}
    assert home.wait(OPENS_S).shows_hotspot
    assert not home.wait(UNUSED_S + 10).shows_hotspot  # looking
    assert home.wait(OPENS_S).shows_hotspot
    home.world.routers = routers
    assert (home.wait(UNUSED_S + OPENS_S).on, home.shows_hotspot, home.notices) == (HOME, False, [])


def test_a_hotspot_in_use_is_not_closed_to_look(home):
    routers, home.world.routers = home.world.routers, {}
    link, home.world.routers = home.wait(OPENS_S).world.link, routers
    for _ in range(7):
        home.wait(60).wifi.used()
    assert home.world.link is link


def test_a_known_network_whose_password_has_changed_does_not_keep_the_hotspot_shut(home):
    home.world.routers[HOME] = "a new password"
    assert home.wait(OPENS_S + 4).shows_hotspot
    assert home.join(HOME, "a new password").wait(10).on == HOME


def test_each_known_network_in_range_is_tried_unless_its_owner_has_ruled_that_out(session, places):
    box = Box(session, places, routers={"Not this": SECRET, "Changed": "new password", HOME: SECRET})
    for name in ("Not this", "Far away", "Changed", HOME):
        box.world.know(name, SECRET, autoconnect=name != "Not this")
    assert box.wait(OPENS_S).on == HOME


def test_a_home_network_is_joined_only_on_ok_and_kept(pub):
    pub.wifi.ask_to_join(HOME, SECRET)
    assert (pub.wait(20).shows_hotspot, pub.notices) == (True, ["network-asked"])
    with pytest.raises(RefusedError, match="network-busy"):
        pub.wifi.ask_to_join("The Anchor", "beer4all")
    pub.session.snapshot.network_request.answer(True)
    assert (pub.wait(2).notices, pub.session.snapshot.network_request) == (["network-joining"], None)
    assert (pub.wait(10).on, pub.shows_hotspot, pub.notices) == (HOME, False, ["network-joined"])
    assert pub.world.saved == [(HOME, SECRET)]
    pub.world.disconnect()  # a reboot
    pub.restart()
    assert pub.wait(OPENS_S).on == HOME


def test_a_request_that_is_refused_or_lapses_changes_nothing(pub):
    link = pub.world.link
    pub.join(HOME, SECRET, allowed=False).wifi.ask_to_join(HOME, SECRET)
    lapsed = pub.wait(2).session.snapshot.network_request
    assert pub.wait(ASKED_S + 2).session.snapshot.network_request is None
    pub.wifi.ask_to_join("The Anchor", "beer4all")
    lapsed.answer(True)
    assert (pub.wait(20).world.link, pub.notices) == (link, ["network-asked"])


@pytest.mark.parametrize("refuses_after_s", [1, 20, 10_000], ids=["at once", "slowly", "never"])
def test_a_wrong_password_brings_the_hotspot_back_and_is_not_kept(pub, refuses_after_s, caplog):
    pub.world.refuses_after_s = refuses_after_s
    pub.join(HOME, "wrong horse").wait(min(refuses_after_s, CONNECTING_S) + 14)
    assert (pub.shows_hotspot, pub.notices, len(pub.world.profiles)) == (True, ["network-not-joined"], 1)
    assert "horse" not in caplog.text


def test_a_wrong_password_given_at_home_leaves_the_old_network(home):
    home.world.routers["Annex"] = "right password"
    assert (home.join("Annex", "wrong password").wait(60).on, home.world.saved) == (HOME, [(HOME, SECRET)])


def test_a_new_password_replaces_the_old_one(pub):
    pub.join(HOME, SECRET).wait(10).world.routers[HOME] = "a new password"
    assert pub.join(HOME, "a new password").wait(10).world.saved == [(HOME, "a new password")]


def test_a_restart_leaves_phones_on_the_hotspot_and_a_reboot_keeps_its_password(pub):
    link, shown = pub.world.link, pub.session.snapshot.hotspot
    pub.restart()
    assert (pub.wait(2).world.link, pub.shows_hotspot) == (link, True)
    pub.world.disconnect()
    pub.restart()
    assert pub.wait(OPENS_S).session.snapshot.hotspot == shown
    pub.places.hotspot.write_text("{")
    pub.restart()
    assert (pub.wait(12).shows_hotspot, pub.session.snapshot.hotspot != shown) == (True, True)


@pytest.mark.parametrize(("password", "saved"), [(SECRET, [(HOME, SECRET)]), ("wrong horse", [])])
def test_a_restart_in_the_middle_of_joining_ends_well(pub, password, saved):
    pub.join(HOME, password).wait(2).restart()
    assert (pub.wait(CONNECTING_S).world.saved, pub.shows_hotspot) == (saved, not saved)


def test_networkmanager_may_start_late_or_restart(pub):
    pub.world.running = False
    pub.world.disconnect()
    assert not pub.wait(10).shows_hotspot
    pub.restart()
    with pytest.raises(RefusedError, match="network-unavailable"):
        pub.wait(10).wifi.ask_to_join(HOME, SECRET)
    pub.world.running = True
    assert (pub.wait(OPENS_S).shows_hotspot, pub.wifi.fault) == (True, None)


@pytest.mark.parametrize(
    "world", [{"hotspot_works": False}, {"granted": {"network-control", "settings.modify.system"}}]
)
def test_a_hotspot_that_will_not_open_is_announced_and_tried_again(session, places, world, caplog):
    box = Box(session, places, **world).wait(OPENS_S + 20)
    assert (box.shows_hotspot, box.notices) == (False, ["network-no-hotspot"])
    assert box.wifi.fault in caplog.text
    assert box.hotspot.password not in caplog.text + repr(session.snapshot)
    box.world.hotspot_works, box.world.granted = True, StandIn().granted
    assert (box.wait(OPENS_S).shows_hotspot, box.notices) == (True, [])


@pytest.mark.parametrize(
    ("name", "password"),
    [
        ('$(reboot); "x" \\', "`id`; --ask 'é'"),
        ("--help", "a" * 63),
        (" 咖啡 ☕ ", "F0" * 32),
        ("1;2;3;", ""),
        ("{name}", "%s {0} %d"),
    ],
)
def test_a_name_and_a_password_stay_text(pub, name, password):
    pub.world.routers[name] = password
    assert pub.join(name, password).wait(10).world.saved == [(name, password)]


def test_a_name_is_matched_to_a_network_nearby_and_an_unseen_one_is_taken_for_hidden(session, places):
    box = Box(session, places, routers={"casa": SECRET}, wpa3={"casa"}).wait(OPENS_S)
    joined = box.join("Casa ", SECRET).wait(10).world.on
    assert (joined.name, joined.value("802-11-wireless", "hidden")) == ("casa", False)
    assert joined.value("802-11-wireless-security", "key-mgmt") == "sae"
    box.join("Attic", SECRET)
    assert box.world.profiles[box.world.link.profile].value("802-11-wireless", "hidden") is True


@pytest.mark.parametrize(
    ("name", "password", "refusal"),
    [
        *((name, SECRET, "bad-name") for name in ("", "x" * 33, "é" * 17, "a\nb", "a\0", "\ud800")),
        *((HOME, password, "bad-password") for password in ("7 chars", "g" * 64, "nul\0 inside", "\ud800" * 9)),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_what_no_network_could_have_is_refused(session, places, name, password, refusal):
    with pytest.raises(RefusedError, match=refusal):
        Box(session, places).wait(2).wifi.ask_to_join(name, password)


def test_the_rule_grants_what_is_needed_and_nothing_else():
    assert {f"{NM}.{action}" for action in StandIn().granted} == set(PERMISSIONS)


def test_a_system_bus_that_is_not_there_is_a_network_error(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/bus")
    with pytest.raises(NetworkError, match="system bus does not answer"):
        NetworkManager().status()


def test_only_the_installed_service_manages_the_wifi_and_it_reports_to_the_doctor(session, places, monkeypatch):
    manager = NetworkManager(lambda: StandIn(granted={"network-control", "wifi.scan", "settings.modify.system"}))
    monkeypatch.delenv(REPORT, raising=False)
    with run_wifi(session, places, NetworkSettings(hotspot=True), manager) as wifi:
        assert wifi is None
    monkeypatch.setenv(REPORT, str(report := places.root / "report"))
    with run_wifi(session, places, NetworkSettings(hotspot=False), manager) as wifi:
        assert wifi is None
    with run_wifi(session, places, NetworkSettings(hotspot=True), manager) as wifi:
        until(lambda: read_report(report) == ([f"{NM}.wifi.share.protected"], None))
        assert wifi.mode == "searching"
