import json
import threading
from types import SimpleNamespace

import httpx
import pytest

from tabletop.referee import moves
from tabletop.rules import Bid, note
from tabletop.web import PageError, address, feed, serve, server
from tabletop.web.joining import Joining, load_secret
from tests.web.props import NAMES, FakePanel, until


@pytest.fixture
def http():
    with httpx.Client(trust_env=False, timeout=30) as client:
        yield client


def states(response):
    return (json.loads(line[6:]) for line in response.iter_lines() if line.startswith('data: {"game_id'))


def test_by_default_only_this_machine_is_served_and_nothing_is_advertised(served, session, http):
    assert served.startswith("http://127.0.0.1:")
    assert http.get(served).status_code == 200
    assert (session.snapshot.address, session.snapshot.code) == (None, None)


def test_a_port_that_cannot_be_had_is_explained(served, session, vision):
    taken = int(served.rpartition(":")[2])
    for port, message in ((taken, f"Port {taken} is taken"), (70_000, "no port 70000")):
        with pytest.raises(PageError, match=message), serve(session, vision, port=port, panel=lambda: None):
            pass


def test_stopping_hangs_up_on_open_pages_and_leaves_no_thread(session, vision, http):
    with serve(session, vision, port=0, panel=lambda: None) as page:
        stream = states(http.send(http.build_request("GET", f"{page.url}/api/events"), stream=True))
        assert next(stream)["game"] is None
        session.do(moves.Start(NAMES))
        next(state for state in stream if state["game"])  # or the two changes may be told as one, in other words
        session.do(moves.PlaceBid(Bid(4, 5)))
        assert next(state for state in stream if state["game"]["bids"])["said"]["lines"] == ["Ana: four fives."]
    assert list(stream) == []
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("page")]


def test_pages_are_limited_and_a_closed_one_frees_its_place(session, vision, http, monkeypatch):
    monkeypatch.setattr(feed, "MOST_PAGES", 1)

    def status():
        with http.stream("GET", f"{site.url}/api/events") as response:
            return response.status_code

    with serve(session, vision, port=0, panel=lambda: None) as site:  # at an address that no browser knows
        with http.stream("GET", f"{site.url}/api/events") as first:
            stream = states(first)
            next(stream)
            assert status() == 503
        until(lambda: status() == 200)


def test_the_page_follows_a_panel_that_is_lent_and_comes_back(session, vision, http):
    old, new = FakePanel(), FakePanel()
    new.asking, panels = (note("no-camera"),), [old]
    with serve(session, vision, port=0, panel=lambda: panels[-1]) as page:
        panels.append(None)
        until(lambda: http.get(f"{page.url}/api/state").json()["panel"] is None)
        panels.append(new)
        assert until(lambda: http.get(f"{page.url}/api/state").json()["panel"])["prompt"] == ["There is no camera."]
        assert (len(old.listeners), len(new.listeners)) == (0, 1)
    assert not new.listeners


def test_the_invitation_follows_the_network(session, vision, http, monkeypatch, tmp_path):
    addresses = [None]
    monkeypatch.setattr(server, "is_loopback", lambda _: False)  # as if bound to every address
    monkeypatch.setitem(server._EVERYWHERE, "127.0.0.1", "127.0.0.1")
    monkeypatch.setattr(server, "network_address", lambda: addresses[-1])
    monkeypatch.setattr(server, "ADDRESS_CHECK_S", 0.01)
    with serve(session, vision, port=0, panel=lambda: None, secret_file=tmp_path / "secret") as page:
        assert session.snapshot.address is None
        for found in ("192.0.2.1", "192.0.2.2"):
            addresses.append(found)
            until(lambda found=found: session.snapshot.address == page.url.replace("127.0.0.1", found))
        assert session.snapshot.code == Joining(load_secret(tmp_path / "secret")).code
        assert b"<svg" in http.get(f"{page.url}/api/invite.svg").content


def test_wifi_is_advertised_before_a_bridge_or_a_self_assigned_address(monkeypatch):
    listed = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "169.254.3.3"), ("wlan0", "192.168.1.20")]
    adapters = [SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in listed]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert address.network_address() == "192.168.1.20"
    del adapters[1:]
    assert address.network_address() is None


def test_a_pass_outlives_a_restart_and_the_secret_is_private(tmp_path):
    file = tmp_path / "state" / "secret"
    joining = Joining(load_secret(file))
    earned = joining.passes[joining.join("phone", joining.code)]
    assert Joining(load_secret(file)).admits(earned)
    assert file.stat().st_mode & 0o077 == 0
    file.write_bytes(b"")
    assert not Joining(load_secret(file)).admits(earned)
    assert load_secret(file) == file.read_bytes() != b""


def test_a_disk_that_cannot_be_written_still_gives_a_code(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert load_secret(tmp_path / "file" / "secret") != load_secret(tmp_path / "file" / "secret")
    assert "cannot be kept" in caplog.text
