"""Tabletop: a referee for real games of Perudo."""

import os

# Some builds of onnxruntime report usage to their maker. Nothing leaves the table.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
