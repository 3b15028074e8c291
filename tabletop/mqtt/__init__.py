"""The game's numbered events for lights and Home Assistant, through an MQTT broker."""

from tabletop.mqtt.publisher import publish_events

__all__ = ["publish_events"]
