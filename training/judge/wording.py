"""Fine-tunes the network that tells a request's wording from a remark's, whole or cut off anywhere."""

import csv
import random
import tomllib
from collections import defaultdict

import torch

from heedful.config.word_lists import SHIPPED
from heedful.languages.word_pieces import piece_ids
from heedful.languages.wording import FILE, LABELS, REMARK, REQUEST, marked, plain_words
from training.reader.network import Network, batched, export, fit, kept_pieces

MODEL = SHIPPED.parent / "en" / FILE
FREE_SOURCES = ("clinc150", "massive", "hwu64", "snips")  # CC BY or CC0
_NO_REQUESTS = ("yes", "no", "unsure", "chat")
_EXAMPLES, _RATE = 70_000, 1e-4
# Either kind may open with these, so they must say little.
_LEADS = (
    *("okay", "okay", "okay", "yeah", "yeah", "yes", "yep", "right", "all right", "sure", "great", "good"),
    *("oh", "oh", "oh", "ooh", "ah", "well", "well", "hmm", "huh", "wow", "um", "uh", "and", "so", "gosh"),
    *("thanks", "i see"),
)
_TAILS = ("then", "actually", "really", "though", "too", "now", "i guess", "thanks", "you know", "anyway")
_OBJECTING = ("no", "no", "no", "no no", "nope", "wait", "stop", "hold on", "that's all", "enough")
_LED, _TAILED, _AFTER_A_REMARK, _MISHEARD, _OBJECTS, _STUTTERED = 0.3, 0.08, 0.08, 0.2, 0.08, 0.15
_CUT, _GUESSED = 0.6, 0.5
_LONGEST_OPENING = 7


def sources(wordings, phrases):
    """Each with its label and its share of the examples. The spoken phrases are kept for fitting the odds."""
    with wordings.open(encoding="utf-8", newline="") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if row["language"] == "en" and row["source"].startswith(FREE_SOURCES)
        ]
    written, lists = phrases["written"], tomllib.loads((SHIPPED / "en.toml").read_text())
    framed = [
        frame.format(word) for each in written["framed"] for frame in each["frames"] for word in each["words"]
    ]
    real = [row["text"] for row in rows if row["intent"] not in _NO_REQUESTS]
    # A correction may be a mere fragment, and so is much that is misheard.
    fragments = [" ".join(text.split()[-2 - number % 2 :]) for number, text in enumerate(real)]
    spoken = {plain_words(text) for texts in phrases["spoken"].values() for text in texts}
    return [
        ([words for words in map(plain_words, texts) if words and words not in spoken], label, share)
        for texts, label, share in (
            (written["remark"] + lists["remark"] + lists["backchannel"], REMARK, 0.38),
            (framed, REMARK, 0.11),
            ([row["text"] for row in rows if row["intent"] == "yes"], REMARK, 0.01),
            (written["request"] + written["objection"], REQUEST, 0.22),
            (real, REQUEST, 0.25),
            (fragments, REQUEST, 0.1),
        )
    ]


class Examples:
    def __init__(self, kinds, rng):
        self._kinds, self._rng = kinds, rng
        self._words = [
            word for texts, _, _ in kinds for words in rng.choices(texts, k=3000) for word in words
        ]
        self._alike = defaultdict(list)
        for word in self._words:
            self._alike[word[:1]].append(word)
            self._alike[word[:2]].append(word)

    def draw(self):
        rng = self._rng
        [(texts, label, _)] = rng.choices(self._kinds, [share for _, _, share in self._kinds])
        words, ended = list(rng.choice(texts)), rng.random() >= _CUT
        if rng.random() < _TAILED:
            words += rng.choice(_TAILS).split()
        if len(words) > 1 and rng.random() < _MISHEARD:
            at = rng.randrange(len(words))
            words[at] = self._guess(words[at])
        if not ended:
            words = words[: rng.randint(1, min(len(words), _LONGEST_OPENING))]
            if rng.random() < _GUESSED * (len(words) > 1):
                words[-1] = self._guess(words[-1])
            if rng.random() < _STUTTERED:
                words += words[-rng.randint(1, 2) :]
        if label == REQUEST and rng.random() < _OBJECTS:
            words[:0] = rng.choice(_OBJECTING).split()
        elif rng.random() < _AFTER_A_REMARK and (ended or len(words) > 1):
            words[:0] = rng.choice(self._kinds[0][0])
        while rng.random() < _LED:
            words[:0] = rng.choice(_LEADS).split()
        return marked(tuple(words), ended), label

    def _guess(self, word):
        """What a recogniser makes of a word's first sound: "time for" of "time flies"."""
        return self._rng.choice(self._alike[word[: self._rng.randint(1, 2)]] or self._words)


def train(wordings, phrases, bfloat16):
    rng = random.Random(0)
    torch.manual_seed(0)
    examples = Examples(sources(wordings, phrases), rng)
    drawn = [examples.draw() for _ in range(_EXAMPLES)]
    pieces = kept_pieces(words for words, _ in drawn)
    ids = {piece: number for number, piece in enumerate(pieces)}
    by_length = defaultdict(list)
    for words, label in drawn:
        numbers = piece_ids(words, ids)
        by_length[len(numbers)].append((numbers, LABELS.index(label)))
    network = Network(pieces, LABELS).train()
    fit(network, batched(by_length, rng), _RATE, bfloat16)
    export(network, {"labels": LABELS, "pieces": list(pieces)}, MODEL)
