"""Dice over time, and the call: a count or a question."""
