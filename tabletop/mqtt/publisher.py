"""Sends each event once, as it happens. A lamp that flashed late would mislead, so nothing waits for a lost broker."""

from __future__ import annotations

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from paho.mqtt.client import Client, ConnectFlags
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from tabletop.rules import note
from tabletop.session import GameSession, Mailbox, Snapshot
from tabletop.session.narration import events_between
from tabletop.settings.file import MqttSettings

KEEPALIVE_S = 30
RETRY_S = (1, 30)
"""The wait before connecting again doubles from the first to the second."""
_GOODBYE_S = 1.0
_log = logging.getLogger(__name__)


class _Publisher:
    """paho's own thread connects and writes, so `Client.publish` only queues."""

    def __init__(self, settings: MqttSettings) -> None:
        self._settings, self._topic = settings, settings.topic.rstrip("/")
        self._trouble: str | None = None
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_connect = self._answered
        client.on_connect_fail = lambda client, _: self._report("cannot be reached")
        client.reconnect_delay_set(*RETRY_S)
        client.will_set(f"{self._topic}/status", "offline", retain=True)
        if settings.username:
            client.username_pw_set(settings.username, settings.password or None)

    def _answered(self, client: Client, _: object, flags: ConnectFlags, reason: ReasonCode, properties: object) -> None:
        self._report(f"refused the box ({reason})" if reason.is_failure else None)
        if not reason.is_failure:
            client.publish(f"{self._topic}/status", "online", retain=True)

    def _report(self, trouble: str | None) -> None:
        """In the log and not on the table's screens, since no player can mend it."""
        if trouble and trouble != self._trouble:
            _log.warning(
                "The MQTT broker at %s:%d %s. Play goes on.", self._settings.host, self._settings.port, trouble
            )
        self._trouble = trouble

    def run(self, sent: Snapshot, snapshots: Mailbox[Snapshot]) -> None:
        client = self._client
        client.connect_async(self._settings.host, self._settings.port, KEEPALIVE_S)
        client.loop_start()
        while snapshot := snapshots.take():
            for event in events_between(sent, snapshot) if client.is_connected() else ():
                client.publish(f"{self._topic}/events/{event.kind}", json.dumps(event.json()))
            sent = snapshot
        with suppress(RuntimeError):  # there is no connection to say it on
            client.publish(f"{self._topic}/status", "offline", retain=True).wait_for_publish(_GOODBYE_S)
        client.disconnect()
        client.loop_stop()


def _usable(settings: MqttSettings) -> bool:
    topic = settings.topic.rstrip("/")
    return bool(topic) and not set(topic) & set("+#\0")


@contextmanager
def publish_events(session: GameSession, settings: MqttSettings) -> Iterator[None]:
    """For as long as the block lasts, if the settings name a broker."""
    if not settings.host:
        yield
        return
    if not _usable(settings):
        session.notify("mqtt", note("mqtt-bad-topic"))
        yield
        return
    snapshots: Mailbox[Snapshot] = Mailbox()
    thread = threading.Thread(
        target=_Publisher(settings).run, args=(session.snapshot, snapshots), name="mqtt", daemon=True
    )
    unsubscribe = session.subscribe(snapshots.put)
    thread.start()
    try:
        yield
    finally:
        unsubscribe()
        snapshots.close()
        thread.join(2 * _GOODBYE_S)
