"""A few layers of MiniLM with a classifier on the mean of its outputs."""

import json
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel, AutoTokenizer

from heedful.languages.word_pieces import END, MAX_PIECES, START, UNKNOWN, piece_ids

PRETRAINED = "sentence-transformers/paraphrase-MiniLM-L3-v2"
BATCH = 32
COMMON_PIECES = 9000  # the vocabulary is in order of frequency


def kept_pieces(sentences):
    """The common pieces and those of the data. A rarer word is spelt with these, and the model is halved."""
    ids = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    used = {number for words in sentences for number in piece_ids(words, ids)}
    return {
        piece: number
        for piece, number in sorted(ids.items(), key=lambda item: item[1])
        if piece in (START, END, UNKNOWN)
        or number in used
        or (piece.isascii() and piece[:2] != "[u" and (number < COMMON_PIECES or len(piece.lstrip("#")) < 3))
    }


class Network(torch.nn.Module):
    def __init__(self, pieces, labels, pretrained=PRETRAINED, **changes):
        super().__init__()
        self.bert = AutoModel.from_pretrained(
            pretrained,
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            **changes,
        )
        tables = self.bert.embeddings
        tables.word_embeddings = torch.nn.Embedding.from_pretrained(
            tables.word_embeddings.weight[list(pieces.values())].detach()
        )
        tables.position_embeddings = torch.nn.Embedding.from_pretrained(
            tables.position_embeddings.weight[: MAX_PIECES + 2].detach()
        )
        self.head = torch.nn.Linear(self.bert.config.hidden_size, len(labels))

    def forward(self, ids):
        """The rows of a batch are of one length, so there is no mask."""
        tables = self.bert.embeddings
        places = tables.position_embeddings(torch.arange(ids.shape[1]))
        states = tables.word_embeddings(ids) + places + tables.token_type_embeddings.weight[0]
        states = self.bert.encoder(tables.dropout(tables.LayerNorm(states))).last_hidden_state
        return self.head(states.mean(dim=1))


def batched(by_length, rng):
    found = []
    for same in by_length.values():
        rng.shuffle(same)
        found += [same[at : at + BATCH] for at in range(0, len(same), BATCH)]
    rng.shuffle(found)
    return [tuple(map(torch.tensor, zip(*batch, strict=True))) for batch in found]


def fit(network, work, rate, bfloat16=False):
    groups = [
        {"params": [weights for weights in network.bert.parameters() if weights.requires_grad]},
        {"params": network.head.parameters()},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [rate, 10 * rate],
        len(work),
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for number, (inputs, wanted) in enumerate(work):
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            scores = network(inputs).float()
        loss = torch.nn.functional.cross_entropy(scores, wanted, label_smoothing=0.02, reduction="sum")
        optimiser.zero_grad()
        (loss / BATCH).backward()
        optimiser.step()
        schedule.step()
        if number % 100 == 0:
            print(f"{number} of {len(work)}: {loss.item() / len(wanted):.2f}", flush=True)


def export(network, facts, path):
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder) / "whole.onnx"
        torch.onnx.export(
            network.eval(),
            (torch.zeros((1, 8), dtype=torch.long),),
            whole,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "pieces"}},
            dynamo=False,
        )
        quantize_dynamic(whole, path, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    model = onnx.load(path)
    for node in model.graph.node:
        node.doc_string = ""
    onnx.helper.set_model_props(model, {name: json.dumps(value) for name, value in facts.items()})
    onnx.save(model, path)
