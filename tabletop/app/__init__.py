"""Wiring and threads: the live game, replay, calibration and the doctor."""
