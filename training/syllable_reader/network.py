"""The model that the packs share: the first layers of a multilingual MiniLM, fine-tuned."""

import re
from collections import defaultdict

import torch
from transformers import AutoTokenizer

from heedful.languages import load
from heedful.languages.speech import speech_facts
from heedful.languages.word_pieces import END, START, UNKNOWN, syllable_ids
from heedful.replies.repertoire.labels import INTENTS
from training.reader.network import Network, batched, export, fit

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, EPOCHS, RATE = 4, 3, 2e-4
SHARE_OF_OTHERS = 0.55  # of the out-of-scope rows in each epoch
COMMON_LATIN = 12_000  # the vocabulary is in order of frequency


def kept_pieces(languages):
    """Those in the languages' scripts, as their packs spell them, with numbers and common Latin words."""
    vocabulary = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    kept = {START: vocabulary["<s>"], END: vocabulary["</s>"], UNKNOWN: vocabulary["<unk>"]}
    scripts = {code: re.compile(f"[{speech_facts(code).letters}]+") for code in languages}
    for piece, number in sorted(vocabulary.items(), key=lambda item: item[1]):
        bare = piece.lstrip("▁")
        is_ours = any(
            script.fullmatch(bare) and "".join(load(code).spelling.words_of(bare)) == bare
            for code, script in scripts.items()
        )
        if (
            is_ours
            or re.fullmatch("[0-9]{1,2}|%", bare)
            or (re.fullmatch("▁[a-z]+", piece) and number < COMMON_LATIN)
        ):
            kept.setdefault(bare, number)
    return kept


def batches(rows, ids, labels, rng):
    by_length = defaultdict(list)
    for words, label in rows:
        if label in INTENTS or rng.random() < SHARE_OF_OTHERS:
            lost = rng.randrange(len(words)) if len(words) > 5 and rng.random() < 0.2 else None
            pieces = syllable_ids([word for at, word in enumerate(words) if at != lost], ids)
            by_length[len(pieces)].append((pieces, labels.index(label)))
    return batched(by_length, rng)


def train(rows, languages, path, rng, bfloat16):
    torch.manual_seed(0)
    labels, pieces = sorted({label for _, label in rows}), kept_pieces(languages)
    ids = {piece: number for number, piece in enumerate(pieces)}
    network = Network(pieces, labels, PRETRAINED, num_hidden_layers=LAYERS, hidden_dropout_prob=0.0).train()
    fit(network, [batch for _ in range(EPOCHS) for batch in batches(rows, ids, labels, rng)], RATE, bfloat16)
    export(network, {"labels": labels, "pieces": list(pieces)}, path)
