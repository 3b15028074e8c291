"""Computer players. Each knows its own dice and what is public, and nothing else."""

from tabletop.bots.levels import Choice, drawn, policy

__all__ = ["Choice", "drawn", "policy"]
