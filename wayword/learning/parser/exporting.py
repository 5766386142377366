"""A network to one 8-bit ONNX file, and back for more training."""

from __future__ import annotations

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from wayword.grounding.neural.onnx_model import DETAILS_KEY, FILE_NAME, INPUTS, Details, load_model
from wayword.learning.parser.network import Network, Shape
from wayword.logic.errors import InputError

_OUTPUTS = ("classes", "pointers", "chores", "kinds")
_HEAD_WIDTH = 32
_Axes = Mapping[str, Mapping[int, str]]


def save(network: Network, details: Details, folder: Path) -> None:
    pieces, absent = torch.ones(1, 7, dtype=torch.long), torch.zeros(1, len(network.scene.weight), dtype=torch.long)
    sample = dict(zip(INPUTS, (pieces, pieces * 0, torch.arange(5)[None], absent), strict=True))
    axes = {name: {1: "words" if name == "firsts" else "length"} for name in INPUTS[:-1]}
    write(network, sample, axes, _OUTPUTS, details, folder / FILE_NAME)


def write(
    network: nn.Module, sample: Mapping[str, Tensor], axes: _Axes, outputs: Sequence[str], details: object, path: Path
) -> None:
    """Replaces the file in one step. `axes` names the dimensions of each input that vary."""
    graph, folder = _traced(network, sample, axes, outputs), path.parent
    large = {name for name, _ in network.named_parameters() if name.startswith(("pieces.", "layers."))}
    nodes = [node.name for node in graph.graph.node if node.op_type in ("MatMul", "Gather") and large & set(node.input)]
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, path.name)
            logging.disable(logging.WARNING)  # its advice to preprocess does not apply
            try:
                quantize_dynamic(
                    graph,
                    draft,
                    per_channel=True,
                    reduce_range=True,
                    weight_type=QuantType.QInt8,
                    nodes_to_quantize=nodes,
                )
            finally:
                logging.disable(logging.NOTSET)
            small = onnx.load(draft)
            onnx.helper.set_model_props(small, {DETAILS_KEY: msgspec.json.encode(details).decode()})
            onnx.save(small, draft)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error


def _traced(network: nn.Module, sample: Mapping[str, Tensor], axes: _Axes, outputs: Sequence[str]) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that tracing is the older exporter: the newer needs another package
        torch.onnx.export(
            network.eval(),
            tuple(sample.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(sample),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def load(folder: Path) -> tuple[Network, Details]:
    details = load_model(folder).details
    stored = onnx.load(folder / FILE_NAME, load_external_data=False).graph.initializer
    tensors = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)).float() for each in stored}
    for name in [name.removesuffix("_quantized") for name in tensors if name.endswith("_quantized")]:
        tensors[name] = (tensors[f"{name}_quantized"] - tensors[f"{name}_zero_point"]) * tensors[f"{name}_scale"]
    width = tensors["pieces.weight"].shape[1]
    layers = len({name.split(".")[1] for name in tensors if name.startswith("layers.")})
    network = Network(Shape(len(details.vocabulary), len(details.kinds), width, layers, width // _HEAD_WIDTH))
    network.load_state_dict({name: tensors[name] for name in network.state_dict()})
    return network, details
