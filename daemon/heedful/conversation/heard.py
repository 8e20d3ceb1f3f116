"""What part of a reply the user heard."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from heedful.conversation.tokens import joined


@dataclass(frozen=True)
class Word:
    """A written word with its punctuation. Joining words' `text` and `space` gives the text back."""

    text: str
    start: float
    end: float
    spoken: str = ""  # how it was read out, where that differs: "four hundred fifty" for "450"
    space: str = " "  # empty inside scripts that are written without spaces

    def as_json(self) -> tuple[str, float, float]:
        return self.text, round(self.start, 3), round(self.end, 3)


def later(words: Sequence[Word], seconds: float) -> tuple[Word, ...]:
    return tuple(replace(word, start=word.start + seconds, end=word.end + seconds) for word in words)


def written(words: Sequence[Word]) -> str:
    text = "".join(word.text + word.space for word in words).strip()
    return re.sub("(?<=[。！？，；：、]) ", "", text)  # where one piece of speech ends and the next begins


def ends_sentence(text: str) -> bool:
    return text.rstrip(" \"'”’)」』）").endswith(tuple(".!?…。！？"))


def split_reply(
    words: Sequence[Word], unspoken: Sequence[str], heard_until: float, played_until: float
) -> tuple[str, str, str]:
    """The heard, talked-over and unheard parts. A word counts only once it has ended."""
    played = sum(1 for _ in takewhile(lambda word: word.end <= played_until, words))
    heard = sum(1 for _ in takewhile(lambda word: word.end <= heard_until, words[:played]))
    unheard = joined(written(words[played:]), *unspoken)
    return written(words[:heard]), written(words[heard:played]), unheard


def sounding(words: Sequence[Word], start: float, end: float) -> str:
    """Both the written and the spoken form of every word that overlaps a stretch of the reply."""
    within = [word for word in words if word.end >= start and word.start <= end]
    aloud = [word.spoken or word.text for word in within] if any(word.spoken for word in within) else []
    return " ".join([*(word.text for word in within), *aloud])
