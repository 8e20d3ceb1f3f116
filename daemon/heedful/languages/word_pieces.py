"""Cuts words into the pieces that a BERT model knows."""

import re
from collections.abc import Iterator, Mapping, Sequence

MAX_PIECES = 48
START, END, UNKNOWN = "[CLS]", "[SEP]", "[UNK]"


def piece_ids(words: Sequence[str], ids: Mapping[str, int]) -> list[int]:
    runs = (run for word in words for run in re.findall(r"\w{1,30}|\S", word))
    pieces = [piece for run in runs for piece in _pieces(run, ids)]
    return [ids[piece] for piece in (START, *pieces[:MAX_PIECES], END)]


def _pieces(word: str, ids: Mapping[str, int]) -> Iterator[str]:
    mark = ""
    while word:
        size = next((size for size in range(len(word), 0, -1) if mark + word[:size] in ids), 0)
        yield mark + word[:size] if size else UNKNOWN
        word, mark = word[size:] if size else "", "##"
