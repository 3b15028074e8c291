"""Cameras, behind one interface."""
