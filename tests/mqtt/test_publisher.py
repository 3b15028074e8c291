"""The MQTT output, against a mosquitto that each test starts on the loopback address."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from tabletop.mqtt import publish_events, publisher
from tabletop.referee import commands, moves
from tabletop.reveal.report import Report
from tabletop.settings.file import load_settings
from tests.panel.bench import notices, until
from tests.voice.test_narration import BID, DUDO, SHOWN, START

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class Broker:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.settings = replace(load_settings().mqtt, host="127.0.0.1", port=self.port, username="box", password="dudo")
        passwords, self._configuration = folder / "passwords", folder / "mosquitto.conf"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "box", "dudo"], check=True)
        self._configuration.write_text(
            f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\npassword_file {passwords}\n"
        )

    @contextmanager
    def running(self):
        """Gives the topics and payloads that a subscriber has had so far."""
        messages, subscribed = [], threading.Event()
        lamp = Client(CallbackAPIVersion.VERSION2)
        lamp.username_pw_set("box", "dudo")
        lamp.on_connect = lambda *_: lamp.subscribe("#")
        lamp.on_subscribe = lambda *_: subscribed.set()
        lamp.on_message = lambda _, __, message: messages.append((message.topic, message.payload.decode()))

        def connects():
            with suppress(ConnectionError):
                return lamp.connect("127.0.0.1", self.port) == 0

        with subprocess.Popen([MOSQUITTO, "-c", self._configuration], stderr=subprocess.DEVNULL) as process:
            try:
                until(connects)
                lamp.loop_start()
                until(subscribed.is_set)
                yield messages
            finally:
                lamp.disconnect()
                lamp.loop_stop()
                process.kill()


@pytest.fixture
def broker(tmp_path, monkeypatch):
    if MOSQUITTO is None:
        pytest.skip("mosquitto is not installed, so MQTT was not tested against a broker.")
    monkeypatch.setattr(publisher, "RETRY_S", (0.05, 0.05))
    return Broker(tmp_path)


def events(messages):
    return [json.loads(payload) for topic, payload in messages if "/events/" in topic]


def says(messages, status):
    until(lambda: ("tabletop/status", status) in messages)


def test_a_round_and_its_undoing_reach_a_subscriber_in_order(session, broker):
    with broker.running() as messages:
        with publish_events(session, broker.settings):
            says(messages, "online")
            for command in (START, BID, DUDO, SHOWN, commands.Undo()):
                session.do(command)
        says(messages, "offline")
    kinds = ["start", "bid", "call", "verdict", "palifico", "taken-back", "taken-back"]
    assert [topic for topic, _ in messages[1:-1]] == [f"tabletop/events/{kind}" for kind in kinds]
    assert [event["number"] for event in events(messages)] == [1, 2, 3, 4, 5, 6, 7]
    verdict, undone = events(messages)[3], events(messages)[6]
    assert (verdict["player"], verdict["change"], verdict["count"], undone["what"]) == ("Ben", -1, 3, verdict)


def test_what_is_sent_before_a_verdict_is_the_same_whatever_the_camera_glimpses(session, broker):
    def round_with(glimpsed):
        sent = len(events(messages))
        for command in (START, BID, DUDO):
            session.do(command)
            session.see(Report(session.context, glimpsed), np.zeros((9, 9, 3), np.uint8), {})
        session.do(moves.Reroll())
        until(lambda: events(messages)[sent:] and events(messages)[-1]["kind"] == "reroll")
        return [{**event, "number": None, "game": None} for event in events(messages)[sent:]]

    with broker.running() as messages, publish_events(session, broker.settings):
        says(messages, "online")
        assert round_with(SHOWN.readings[:2]) == round_with(SHOWN.readings[2:4])


def test_play_goes_on_without_the_broker_and_nothing_stale_is_sent_when_it_returns(session, broker, caplog):
    with publish_events(session, broker.settings):
        session.do(START)
        until(lambda: "cannot be reached" in caplog.text)
        for command in (BID, DUDO):
            with broker.running() as messages:
                says(messages, "online")
                session.do(command)
                until(lambda: events(messages))
            assert [event["number"] for event in events(messages)] == [len(session.log.steps)]


def test_a_press_never_waits_for_the_broker(session, broker, monkeypatch):
    sending, released, publish = threading.Event(), threading.Event(), Client.publish

    def stalled(client, topic, *payload, **options):
        if "/events/" in topic:
            sending.set()
            assert released.wait(20)
        return publish(client, topic, *payload, **options)

    monkeypatch.setattr(Client, "publish", stalled)
    with broker.running() as messages, publish_events(session, broker.settings):
        says(messages, "online")
        session.do(START)
        until(sending.is_set)
        for command in (BID, DUDO, SHOWN):
            session.do(command)
        assert (session.snapshot.view.ruling.verdict.player, events(messages)) == ("Ben", [])
        released.set()
        until(lambda: len(events(messages)) == 5)


def test_a_wrong_password_is_named_in_the_log_but_not_written_there(session, broker, caplog):
    with broker.running(), publish_events(session, replace(broker.settings, password="calza")):
        until(lambda: "refused the box (Not authorized)" in caplog.text)
    assert "calza" not in caplog.text


def test_it_is_off_by_default(session):
    with publish_events(session, load_settings().mqtt):
        assert "mqtt" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize("topic", ["", "/", "table/#"])
def test_a_topic_that_cannot_be_published_to_is_told(session, topic):
    with publish_events(session, replace(load_settings().mqtt, host="127.0.0.1", topic=topic)):
        assert notices(session) == "No MQTT: mqtt.topic must be a name with no + or #."
