"""The learned reader of a syllabic language. It weighs two models, which together err less than either.

A network that the languages share knows what words mean. The pack's own linear model, over runs of syllables
and of their sounds, still knows a word that a recogniser has spelt wrong.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from heedful.languages import reader
from heedful.languages.word_pieces import syllable_ids

_REMEMBERED = 64
_NETWORK = reader.Reader(Path(__file__).parent, syllable_ids)
_NETWORK_WEIGHS = 0.6  # chosen on a tenth of the training rows that neither had seen


def features(words: Sequence[str], sound: Callable[[str], str]) -> list[int]:
    """Hashed, so that the model's file holds no text."""
    plain = ["^", *(re.sub(r"\d+", "0", word) for word in words), "$"]
    heard = [sound(word) for word in plain]
    runs = {" ".join(plain[at : at + size]) for size in (1, 2, 3) for at in range(len(plain) - size + 1)}
    runs |= {"~" + " ".join(heard[at : at + size]) for size in (2, 3) for at in range(len(plain) - size + 1)}
    return sorted({crc32(run.encode()) for run in runs})


class Reader:
    """Loads at its first use. Any thread may use it."""

    def __init__(self, folder: Path, sound: Callable[[str], str]) -> None:
        self._folder, self.sound = folder, sound
        self.chances = lru_cache(_REMEMBERED)(self._chances)

    @cached_property
    def _model(self) -> dict[str, Any]:
        import numpy as np

        with np.load(self._folder / "reader.npz") as file:
            return dict(file)

    def _chances(self, words: tuple[str, ...]) -> Mapping[str, float]:
        """By label, the likeliest first."""
        import numpy as np

        model, wanted = self._model, np.array(features(words, self.sound), np.uint32)
        rows = np.searchsorted(model["features"], wanted) % len(model["features"])
        rows = rows[model["features"][rows] == wanted]
        scores = model["weights"][rows].sum(axis=0) * model["scale"] / np.sqrt(len(wanted)) + model["bias"]
        meant = _NETWORK.chances(words)
        scores += _NETWORK_WEIGHS * (np.log([meant[label] for label in model["labels"]]) - scores)
        odds = np.exp(scores - scores.max())
        return {str(model["labels"][at]): float(odds[at] / odds.sum()) for at in np.argsort(-odds)}
