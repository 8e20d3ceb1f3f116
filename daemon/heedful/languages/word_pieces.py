"""Cuts words into the pieces that a BERT model knows."""

import re
from collections.abc import Iterator, Mapping, Sequence

MAX_PIECES = 48
_LONGEST_RUN = 6
START, END, UNKNOWN = "[CLS]", "[SEP]", "[UNK]"


def piece_ids(words: Sequence[str], ids: Mapping[str, int]) -> list[int]:
    runs = (run for word in words for run in re.findall(r"\w{1,30}|\S", word))
    pieces = [piece for run in runs for piece in _pieces(run, ids)]
    return [ids[piece] for piece in (START, *pieces[:MAX_PIECES], END)]


def syllable_ids(syllables: Sequence[str], ids: Mapping[str, int]) -> list[int]:
    """The longest known run first. Spaces are ignored, since recognisers put them anywhere."""
    found, at = list[int](), 0
    while at < len(syllables):
        runs = ((size, "".join(syllables[at : at + size])) for size in range(_LONGEST_RUN, 0, -1))
        size, piece = next((run for run in runs if run[1] in ids), (1, UNKNOWN))
        found.append(ids[piece])
        at += size
    return [ids[START], *found[:MAX_PIECES], ids[END]]


def _pieces(word: str, ids: Mapping[str, int]) -> Iterator[str]:
    mark = ""
    while word:
        size = next((size for size in range(len(word), 0, -1) if mark + word[:size] in ids), 0)
        yield mark + word[:size] if size else UNKNOWN
        word, mark = word[size:] if size else "", "##"
