"""Whether words said over a reply are worded like a request or like a remark. `training/judge` trains it."""

import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from heedful.conversation.judging.model import WORD_S
from heedful.languages.reader import Reader

LABELS = REMARK, REQUEST = "remark", "request"
FILE = "wording.onnx"

JudgeWording = Callable[[str, float, bool], float]
"""From the words, the seconds of speech and whether it has ended: the logarithm of a request's odds."""


def plain_words(text: str) -> tuple[str, ...]:
    """With no capitals or marks, since some recognisers write none."""
    return tuple(re.findall(r"\w+(?:'\w+)?", text.casefold().replace("’", "'")))


def marked(words: tuple[str, ...], ended: bool) -> tuple[str, ...]:
    return (*words, "." if ended else "-")


@cache
def load_wording(language: str, packs: Path = Path(__file__).parent) -> JudgeWording | None:
    """None for a language that has no such network."""
    if not (packs / language / FILE).exists():
        return None
    reader = Reader(packs / language, file=FILE)

    def like_request(text: str, seconds: float, ended: bool) -> float:
        # A recogniser pads a cut-off sound with words of its own, so no more count than there was time for.
        words = plain_words(text)[: None if ended else 1 + int(seconds / WORD_S)]
        chances = reader.chances(marked(words, ended))
        return math.log(chances[REQUEST] / chances[REMARK])

    like_request("", 0.0, True)  # loads it, or the first interruption would wait for that
    return like_request
