"""The learned reader: a small network that tells what kind of request some words are. It fills no values."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from heedful.languages.word_pieces import piece_ids

_REMEMBERED = 64


class Reader:
    """Loads at its first use. Any thread may use it."""

    def __init__(
        self,
        folder: Path,
        cut: Callable[[Sequence[str], Mapping[str, int]], list[int]] = piece_ids,
        file: str = "reader.onnx",
    ) -> None:
        """`cut` turns words into the numbers of the pieces that the network knows."""
        self._path, self._cut = folder / file, cut
        self._lock = threading.Lock()
        self._session: Any = None
        self.chances = lru_cache(_REMEMBERED)(self._chances)

    def _chances(self, words: tuple[str, ...]) -> Mapping[str, float]:
        """By label, the likeliest first."""
        import numpy as np

        with self._lock:
            if self._session is None:
                self._load()
        scores = self._session.run(None, {"ids": np.array([self._cut(words, self._ids)])})[0][0]
        odds = np.exp(scores - scores.max())
        return {self._labels[at]: float(odds[at] / odds.sum()) for at in np.argsort(-odds)}

    def _load(self) -> None:
        from heedful.models.runtime import open_session

        session = open_session(self._path)
        facts = session.get_modelmeta().custom_metadata_map
        self._labels: list[str] = json.loads(facts["labels"])
        self._ids = {piece: number for number, piece in enumerate(json.loads(facts["pieces"]))}
        self._session = session
