"""What guests can and cannot do to a served box, over real sockets.

The cases run twice: with the guests at other loopback addresses, and with the guests in a network namespace.
"""

import http.client
import json
import re
import select
import socket
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tabletop.network.hotspot import keyfile
from tabletop.referee import moves
from tabletop.rules import Bid
from tabletop.session import GameSession
from tabletop.session.network import Hotspot
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.system.calendar import Calendar
from tabletop.web import bodies, connections, feed, guards, serve, server
from tabletop.web.joining import Joining, load_secret
from tests.network.namespaces import ISOLATED, ip, machine_on, run_isolated
from tests.web.props import NAMES, FakeEyes, FakePanel, called, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback addresses")
only_isolated = pytest.mark.skipif(not ISOLATED, reason="runs within test_the_same_from_a_second_network_namespace")
NETWORK = "10.42.0" if ISOLATED else "127.0.0"
TODAY, IN_2096, PATIENCE_S = 1_800_000_000, 4_000_000_000, 30


class Phone:
    def __init__(self, box, number, code=None):
        self._box, self._address, self._cookie = box, f"{NETWORK}.{number}", ""
        if ISOLATED:
            box.guests.ip(f"address replace {self._address}/24 dev far")
        if code:
            self._cookie = self.request("GET", f"/?code={code}").headers["set-cookie"].partition(";")[0]

    def connect(self):
        line = self._box.closing.enter_context(self._box.guests.socket())
        line.settimeout(PATIENCE_S)
        line.bind((self._address, 0))
        line.connect((f"{NETWORK}.1", self._box.port))
        return line

    def begin(self, method, path, length=0):
        """A connection that has sent the head of a request."""
        head = f"Host: {NETWORK}.1\r\nCookie: {self._cookie}\r\nContent-Length: {length}"
        (line := self.connect()).sendall(f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        return line

    def request(self, method, path, body=b""):
        with self.begin(method, path, len(body)) as line:
            line.sendall(body)
            response = answer_on(line)
            response.body = response.read() if path != "/api/events" else b""
            response.close()
            return response

    def post(self, path, **body):
        return self.request("POST", path, json.dumps(body).encode()).status

    def state(self):
        def caught_up():
            state = json.loads(self.request("GET", "/api/state").body)
            return state["revision"].endswith(f".{self._box.session.snapshot.view.revision}") and state

        return until(caught_up)

    def do(self, what, **details):
        assert self.post("/api/do", do=what, revision=self.state()["revision"], **details) == 204


def answer_on(line):
    (response := http.client.HTTPResponse(line)).begin()
    return response


def is_hung_up(line):
    poll = select.poll()
    poll.register(line, select.POLLRDHUP)
    return bool(poll.poll(0))


@pytest.fixture
def box(places, monkeypatch):
    monkeypatch.setattr(connections, "VANISHED_S", 2)
    with ExitStack() as stack:
        if ISOLATED:
            guests = stack.enter_context(machine_on("wlan0", NETWORK))
        else:
            guests = socket
            for module in (guards, connections):
                monkeypatch.setattr(module, "is_loopback", lambda address: address == "127.0.0.1")
            monkeypatch.setattr(server, "is_loopback", lambda address: False)
        journal = Journal(places.journal)
        calendar = Calendar(journal, lambda: TODAY, lambda: 0, lambda: False)
        session = stack.enter_context(closing(GameSession(journal, Evidence(places.evidence), calendar)))
        box = SimpleNamespace(guests=guests, session=session, closing=stack, switched_off=[])
        box.joining, panel = Joining(load_secret(places.root / "secret")), FakePanel(real=True)
        serving = serve(
            session,
            FakeEyes(),
            host=f"{NETWORK}.1",
            port=0,
            panel=lambda: panel,
            secret_file=places.root / "secret",
            power_off=lambda: box.switched_off.append(True),
            tell_date=calendar.tell,
        )
        box.port = int(re.search(r":(\d+)", stack.enter_context(serving).url)[1])
        yield box


@pytest.fixture
def player(box):
    return Phone(box, 50, box.joining.code)


@pytest.mark.skipif(ISOLATED, reason="this is that run")
def test_the_same_from_a_second_network_namespace():
    assert re.search(r"\d+ passed, 1 skipped", run_isolated(__file__))


def test_winning_by_commands_and_undoing_it_never_shows_the_live_camera(box, player):
    def peek():
        player.post("/api/ask", to="open-live-view")
        player.post("/api/ask", to="allow-live-view")
        return player.request("GET", "/api/live.jpg").status

    box.session.do(moves.Start(("Ana", "Ben"), starter="Ana"))
    box.session.do(moves.PlaceBid(Bid(1, 3)))
    player.do("set-hand", name="Ben", dice=1)
    player.do("call", kind="dudo", caller="Ben", bid=[1, 3], bidder="Ana")
    player.do("count", count=1)
    assert (box.session.snapshot.view.game.winner is not None, peek()) == (True, 403)
    while box.session.snapshot.view.undo:
        player.do("undo", sure=True)
        assert peek() == 403
    box.session.allow_live_view()  # the OK
    assert player.request("GET", "/api/live.jpg").status == 200


def test_a_guest_alone_cannot_switch_the_box_off(box, player):
    player.post("/api/ask", to="power-off")
    player.post("/api/press", key="ok", down=True)
    assert box.switched_off == []


def test_a_guests_clock_cannot_date_games_in_2096(box, player):
    assert player.post("/api/here", now=IN_2096) == 204
    assert box.session.calendar() == TODAY
    player.post("/api/here", now=TODAY + 86_400)
    assert box.session.calendar() == TODAY + 86_400


def test_a_watcher_sees_the_game_and_changes_nothing(box):
    box.session.do(moves.Start(NAMES))
    watcher = Phone(box, 60, box.joining.watch_code)
    state = watcher.state()
    assert ("Ana" in json.dumps(state), box.joining.code in json.dumps(state)) == (True, False)
    assert watcher.post("/api/do", do="reroll", revision=state["revision"]) == 403
    assert watcher.post("/api/here", now=TODAY + 86_400) == 403


@pytest.mark.parametrize("devices", [1, 20])
def test_a_thousand_idle_sockets_keep_no_player_waiting(box, player, devices):
    strangers, held = [Phone(box, 100 + number) for number in range(devices)], []
    most = connections.MOST_EACH if devices == 1 else connections.MOST_IN_ALL
    page = player.begin("GET", "/api/events")
    assert answer_on(page).status == 200
    for number in range(1000):
        held.append(strangers[number % devices].connect())
        if number % 100 == 99:
            assert player.request("GET", "/api/state").status == 200
            for line in filter(is_hung_up, held):
                line.close()
            held = [line for line in held if line.fileno() >= 0]
    until(lambda: sum(not is_hung_up(line) for line in held) <= most)
    assert not is_hung_up(page)


@pytest.mark.parametrize("sent", [b"", b"GET / HTT", b"GET / HTTP/1.1\r\nHost: x\r\n\r\nGET / HTT"])
def test_a_connection_that_asks_for_nothing_is_closed_and_an_open_page_is_not(box, player, monkeypatch, sent):
    monkeypatch.setattr(connections, "REQUEST_S", 0.5)
    page = player.begin("GET", "/api/events")
    (line := Phone(box, 100).connect()).sendall(sent)
    until(lambda: is_hung_up(line))
    assert not is_hung_up(page)


def test_a_stalled_upload_keeps_no_other_photo_waiting_and_is_given_up(box, player, monkeypatch):
    called(box.session)
    path = f"/api/photo?call={player.state()['reveal']['call']}"
    (stalled := player.begin("POST", path, 100_000)).sendall(b"\xff\xd8")
    other = Phone(box, 51, box.joining.code)
    assert json.loads(other.request("POST", path, b"not a picture").body)["refused"] == "page-bad-photo"
    monkeypatch.setattr(bodies, "STALL_S", 0.1)
    stalled.sendall(b"\xff")
    assert answer_on(stalled).status == 408


@only_isolated
def test_a_page_that_vanishes_gives_up_its_place(box, player, monkeypatch):
    monkeypatch.setattr(feed, "MOST_PAGES", 1)
    monkeypatch.setattr(feed, "HEARTBEAT_S", 0.1)
    assert answer_on(Phone(box, 70, box.joining.code).begin("GET", "/api/events")).status == 200
    assert player.request("GET", "/api/events").status == 503
    box.guests.ip(f"address delete {NETWORK}.70/24 dev far")
    until(lambda: player.request("GET", "/api/events").status == 200)


@only_isolated
def test_the_hotspots_rule_keeps_guests_off_a_cabled_network(box, player):
    def reaches_it():
        with box.guests.socket() as line:
            line.settimeout(PATIENCE_S)
            return line.connect_ex(printer.getsockname()) == 0

    rule = re.search(r"routing-rule1=(.*)", keyfile(Hotspot("Tabletop-7K3F", "acdefhjkmn"), "wlan0"))[1]
    with machine_on("eth0", "192.0.2") as cabled, cabled.socket() as printer:
        printer.bind(("192.0.2.50", 0))
        printer.listen()
        Path("/proc/sys/net/ipv4/ip_forward").write_text("1")  # as NetworkManager does, here for this namespace
        assert reaches_it()
        ip(f"rule add {rule}")
        box.closing.callback(ip, f"rule delete {rule}")
        assert (reaches_it(), player.request("GET", "/api/state").status) == (False, 200)
        socket.create_connection(printer.getsockname()).close()
