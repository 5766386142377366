"""Frozen pretrained encoders, downloaded by name: the first stage of an ImageNet ResNet-18, and MiniLM."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np
import onnxruntime
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import batch_norm, conv2d, max_pool2d, relu

from wayword.logic.errors import InputError

# A saved reward holds only what was trained on top of these, so their revisions are fixed.
RESNET = "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"
MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
IMAGE_WIDTH, TEXT_WIDTH = 64, 384
_IMAGENET_MEAN, _IMAGENET_SPREAD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
_MOST_PIECES = 512


@torch.no_grad()
def image_features(frames: Tensor) -> Tensor:
    """By (frame, row, column, feature), at a quarter of the side. Later stages would blur where things are."""
    weights = _resnet()

    def layer(given: Tensor, conv: str, norm: str, stride: int = 1) -> Tensor:
        kernel = weights[f"{conv}.weight"]
        statistics = (weights[f"{norm}.{part}"] for part in ("running_mean", "running_var", "weight", "bias"))
        mean, variance, scale, bias = statistics
        return batch_norm(conv2d(given, kernel, None, stride, kernel.shape[-1] // 2), mean, variance, scale, bias)

    pixels = ((frames / 255 - _IMAGENET_MEAN) / _IMAGENET_SPREAD).permute(0, 3, 1, 2)
    seen = max_pool2d(relu(layer(pixels, "conv1", "bn1", stride=2)), 3, 2, 1)
    for block in "layer1.0", "layer1.1":
        inner = relu(layer(seen, f"{block}.conv1", f"{block}.bn1"))
        seen = relu(seen + layer(inner, f"{block}.conv2", f"{block}.bn2"))
    return seen.permute(0, 2, 3, 1).half()


@lru_cache(maxsize=4096)
def text_features(sentence: str) -> Tensor:
    """The mean of MiniLM's last states."""
    tokenizer, session = _minilm()
    pieces = np.array([tokenizer.encode(sentence.encode(errors="replace").decode()).ids])
    given = {"input_ids": pieces, "attention_mask": np.ones_like(pieces), "token_type_ids": np.zeros_like(pieces)}
    return torch.from_numpy(session.run(None, given)[0][0].mean(0))


@cache
def _resnet() -> dict[str, Tensor]:
    weights = safetensors.torch.load_file(_downloaded(*RESNET, "model.safetensors"))
    return {name: tensor for name, tensor in weights.items() if name.startswith(("conv1", "bn1", "layer1"))}


@cache
def _minilm() -> tuple[Tokenizer, Any]:
    tokenizer = Tokenizer.from_file(_downloaded(*MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_PIECES)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(_downloaded(*MINILM, "onnx/model.onnx"), options)


def _downloaded(model: str, revision: str, name: str) -> str:
    try:
        return hf_hub_download(model, name, revision=revision)
    except Exception as error:  # The client's errors have no common base.
        raise InputError(f"{model}: its {name} is not in Hugging Face's cache, and could not be downloaded") from error
