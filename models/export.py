"""A trained network as an 8-bit ONNX file, which takes pixels as OpenCV holds them."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn

from models.networks import FaceReader, Finder
from tabletop.arrays import Array
from tabletop.vision.runtime import MID_LEVEL

_GROUP = 4
"""How many pixels of a row the first layer takes as one."""
_PADDING = (1, _GROUP - 1)


class _OnGroups(nn.Module):
    """The same network, with a first layer that takes four pixels as twelve channels and gives two pixels as one.

    onnxruntime's 8-bit convolution pays for each pixel that it gathers, so on three channels it is slower than floats.
    """

    def __init__(self, network: Finder | FaceReader) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).eval()
        convolution, norm, _ = self.network.body[0].children()
        assert isinstance(convolution, nn.Conv2d)
        assert isinstance(norm, nn.BatchNorm2d)
        fused = nn.utils.fuse_conv_bn_eval(convolution, norm)
        assert fused.bias is not None
        self.channels = fused.out_channels
        pair = torch.cat([nn.functional.pad(fused.weight, (left, _GROUP - left)) for left in (0, 2)])
        self.first = nn.Conv2d(3 * _GROUP, len(pair), (4, 2), (2, 1), (1, 0))
        weight = torch.unflatten(pair, 3, (2, _GROUP)).permute(0, 4, 1, 2, 3).flatten(1, 2)
        self.first.load_state_dict({"weight": weight, "bias": fused.bias.repeat(2)})
        self.network.body[0] = nn.Identity()

    def forward(self, groups: Tensor) -> Tensor:
        pairs = torch.relu(self.first(groups.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)
        single = pairs.reshape(groups.shape[0], groups.shape[1] // 2, -1, self.channels)
        outputs: Tensor = self.network(single.permute(0, 3, 1, 2))
        return outputs


def _grouped(pixels: Array) -> Array:
    padded = np.pad(pixels, ((0, 0), (0, 0), _PADDING, (0, 0)), constant_values=MID_LEVEL)
    return padded.reshape(*pixels.shape[:2], -1, 3 * _GROUP)


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, inputs: Iterable[Array]) -> None:
        self._inputs = iter(inputs)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"groups": groups} for groups in self._inputs), None)


def _take_bytes(path: Path, turned: str) -> None:
    """Have the graph group the reader's bytes itself, and not round `turned`, which would give the same bytes back."""
    model = onnx.load(path)
    graph = model.graph
    (rounding,) = (node for node in graph.node if turned in node.input)
    rounding.op_type = "Identity"
    del rounding.input[1:], rounding.attribute[:], graph.value_info[:], graph.input[:]
    constants: dict[str, Array] = {
        "padding": np.array([0, 0, _PADDING[0], 0, 0, 0, _PADDING[1], 0], np.int64),
        "mid_level": np.array(MID_LEVEL, np.uint8),
        "grouping": np.array([0, 0, -1, 3 * _GROUP], np.int64),
    }
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    graph.input.append(helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, ["n", "height", "width", 3]))
    graph.node.insert(0, helper.make_node("Pad", ["pixels", "padding", "mid_level"], ["padded"]))
    graph.node.insert(1, helper.make_node("Reshape", ["padded", "grouping"], ["groups"]))
    onnx.save(model, path)


def export(network: Finder | FaceReader, examples: list[Array], path: Path) -> None:
    """`examples` are batches of inputs, from which each layer's range is measured."""
    inputs = [(_grouped(pixels).astype(np.float32) - MID_LEVEL) * network.LEVEL for pixels in examples]
    free = {0: "n", 1: "height", 2: "width"} if isinstance(network, Finder) else {0: "n"}
    floats = path.with_suffix(".grouped.onnx")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but writes opset 13
        torch.onnx.export(
            _OnGroups(network).eval(),
            (torch.from_numpy(inputs[0]),),
            floats,
            input_names=["groups"],
            output_names=["outputs"],
            dynamic_axes={"groups": free},
            opset_version=13,
            dynamo=False,
        )
    nodes = onnx.load(floats).graph.node
    (turned,) = (node.output[0] for node in nodes if node.op_type == "Transpose" and "groups" in node.input)
    last = max(n for n, node in enumerate(nodes) if node.op_type in ("Conv", "Gemm"))
    as_given = {"scale": np.array(network.LEVEL, np.float32), "zero_point": np.array(MID_LEVEL, np.uint8)}
    quantization.quantize_static(
        floats,
        path,
        _Examples(inputs),
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow on x86 without VNNI, so every processor agrees
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        nodes_to_exclude=[node.name for node in nodes[last:]],  # confidence needs the logits unrounded
        extra_options={"CalibMovingAverage": True, "TensorQuantOverrides": {turned: [as_given]}},
    )
    floats.unlink()
    _take_bytes(path, turned)
