"""Wiring and threads of the live game, and nothing else."""
