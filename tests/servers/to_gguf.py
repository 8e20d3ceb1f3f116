"""Converts a SmolLM2 model from the hub to an 8-bit GGUF file: to_gguf.py REPOSITORY OUTPUT.

llama.cpp's packages leave its own converter out, and this one model family needs little of it.
"""

import json
import sys
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def describe_network(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def describe_tokeniser(writer, folder):
    tokeniser = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = tokeniser["model"]["vocab"]
    special = {token["content"] for token in tokeniser["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleave_rotary_halves(weights, heads):
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_weights(writer, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(path).items():
        weights = tensor.float().numpy()
        if "q_proj" in name:
            weights = interleave_rotary_halves(weights, config["num_attention_heads"])
        elif "k_proj" in name:
            weights = interleave_rotary_halves(weights, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        else:
            writer.add_tensor(gguf_name, gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)


def convert(repository, output):
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(repository, name)).parent
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(output, "llama")
    describe_network(writer, config)
    describe_tokeniser(writer, folder)
    add_weights(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
