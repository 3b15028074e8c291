"""Twelve buttons, nine lights, a buzzer and a small display: `controls` decides, and the devices only carry."""
