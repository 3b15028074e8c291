"""Drawn dice, tables and clutter, for training and for the simulated table."""
