"""Running a network."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
import onnxruntime

from tabletop.arrays import Array

MID_LEVEL = 110
"""The byte that stands for zero in either network's input."""


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
        options.enable_mem_pattern = False  # planned afresh for every input shape, and never freed
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])

    def __call__(self, pixels: Array) -> Array:
        return np.asarray(self._session.run(None, {"pixels": pixels})[0])


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2))


def logit(chance: float) -> float:
    return math.log(chance / (1 - chance))


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
