"""Tabletop: a referee for real games of Perudo."""
