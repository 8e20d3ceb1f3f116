"""Turns Resemblyzer's PyTorch checkpoint into a small ONNX graph, without PyTorch."""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]

_LAYERS, _WIDTH, _BANDS = 3, 256, 40
_ONNX_GATES = [0, 3, 1, 2]  # PyTorch orders them input, forget, cell, output


class _Checkpoint(pickle.Unpickler):
    """Reads a tensor as the name of its storage, its offset and its shape, and runs nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if name == "OrderedDict":
            return OrderedDict
        return lambda storage, offset, shape, *_: (storage, offset, shape)

    def persistent_load(self, pid: Any) -> Any:
        return pid[2]


def read_weights(checkpoint: Path) -> Weights:
    """The file is five pickles, the last two being the tensors and the order of their storages' bytes."""
    with checkpoint.open("rb") as file:
        *_, saved, order = [_Checkpoint(file).load() for _ in range(5)]
        storages = {key: np.fromfile(file, "<f4", int(np.fromfile(file, "<i8", 1)[0])) for key in order}
    return {
        name: storages[key][offset : offset + np.prod(shape)].reshape(shape)
        for name, (key, offset, shape) in saved["model_state"].items()
    }


def graph(weights: Weights) -> onnx.ModelProto:
    """From mel powers, by frame and batch, to the voice as heard up to each frame.

    The upper layers' weights are rounded to a byte. The first layer's input spans too wide a range.
    """
    node = onnx.helper.make_node
    constants: dict[str, NDArray[Any]] = {"direction": np.array([1], np.int64)}
    nodes = []

    def gates(name: str) -> NDArray[np.float32]:
        return weights[name].reshape(4, _WIDTH, -1)[_ONNX_GATES].reshape(1, 4 * _WIDTH, -1)

    for layer in range(_LAYERS):
        ahead, back, bias = (f"{name}{layer}" for name in ("ih", "hh", "bias"))
        constants[bias] = np.hstack([gates(f"lstm.bias_{side}_l{layer}")[..., 0] for side in ("ih", "hh")])
        inputs = [f"layer{layer - 1}" if layer else "mels", ahead, back, bias]
        rounded = layer > 0
        for side, name in (("ih", ahead), ("hh", back)):
            constants[name] = matrix = gates(f"lstm.weight_{side}_l{layer}")
            if rounded:
                # Seven bits: with eight, sums overflow on x86 processors without VNNI.
                constants[f"{name}step"] = step = np.abs(matrix).max(axis=2) / np.float32(63)
                constants[f"{name}zero"] = np.zeros(step.shape, np.int8)
                constants[name] = np.round(matrix / step[..., None]).astype(np.int8).transpose(0, 2, 1)
        if rounded:
            inputs += [""] * 4 + [f"{name}{part}" for name in (ahead, back) for part in ("step", "zero")]
        kind, domain = ("DynamicQuantizeLSTM", "com.microsoft") if rounded else ("LSTM", "")
        nodes += [
            node(kind, inputs, [f"both{layer}"], domain=domain, hidden_size=_WIDTH),
            node("Squeeze", [f"both{layer}", "direction"], [f"layer{layer}"]),
        ]
    constants |= {"linear": weights["linear.weight"].T, "offset": weights["linear.bias"]}
    nodes += [
        node("MatMul", [f"layer{_LAYERS - 1}", "linear"], ["projected"]),
        node("Add", ["projected", "offset"], ["voices"]),
    ]

    def tensor(name: str, width: int) -> list[onnx.ValueInfoProto]:
        return [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["frames", "batch", width])]

    stored = [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()]
    body = onnx.helper.make_graph(nodes, "voice", tensor("mels", _BANDS), tensor("voices", _WIDTH), stored)
    versions = [onnx.helper.make_opsetid("", 15), onnx.helper.make_opsetid("com.microsoft", 1)]
    return onnx.helper.make_model(body, opset_imports=versions, ir_version=8)


def convert(checkpoint: Path, target: Path) -> None:
    onnx.save(graph(read_weights(checkpoint)), target)
