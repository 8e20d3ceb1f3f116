"""Turns the makers' Whisper checkpoint into CTranslate2's 8-bit form, without PyTorch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

Weights = Mapping[str, np.ndarray]


def convert(folder: Path) -> None:
    """In place: the downloads give way to `model.bin`, `config.json` and `vocabulary.json`."""
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    downloads = list(folder.iterdir())
    config, ids, added = (
        json.loads((folder / name).read_bytes())
        for name in ("config.json", "vocab.json", "added_tokens.json")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill(spec, load_file(folder / "model.safetensors"))
    ids |= added
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(quantization="int8")
    for path in downloads:
        path.unlink()
    spec.save(str(folder))


def _fill(spec: Any, weights: Weights) -> None:
    def linear(part: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        # The keys have no bias.
        biases = [weights.get(f"{name}.bias", np.zeros(len(matrices[0]), np.float32)) for name in names]
        part.weight, part.bias = np.concatenate(matrices), np.concatenate(biases)

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(part: Any, name: str, *groups: str) -> None:
        for joined, group in zip(part.linear, groups, strict=True):
            linear(joined, *(f"{name}.{each}_proj" for each in group.split()))
        norm(part.layer_norm, f"{name}_layer_norm")

    for half, top in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        half.position_encodings.encodings = weights[f"{top}.embed_positions.weight"]
        norm(half.layer_norm, f"{top}.layer_norm")
        for number, layer in enumerate(half.layer):
            name = f"{top}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if half is spec.decoder:
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights[
        "model.decoder.embed_tokens.weight"
    ]
