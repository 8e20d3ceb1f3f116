"""What every voice does with a piece: its words get their times, and it gets its pause."""

from collections.abc import Iterable, Sequence

import numpy as np

from heedful.audio.samples import Samples, silence
from heedful.conversation.heard import Word, ends_sentence
from heedful.speaking.loudness import at_speaking_level, sounding_span
from heedful.speaking.readings import Reading
from heedful.speaking.speech import Speech

_SENTENCE_PAUSE_S = 0.28
_CLAUSE_PAUSE_S = 0.12

Span = tuple[float, float]


def pause_after(text: str, pace: float) -> float:
    return (_SENTENCE_PAUSE_S if ends_sentence(text) else _CLAUSE_PAUSE_S) / pace


def timed(readings: Sequence[Reading], spans: Iterable[Span]) -> tuple[Word, ...]:
    return tuple(
        Word(reading.text, start, end, reading.difference, reading.space)
        for reading, (start, end) in zip(readings, spans, strict=True)
    )


def finished(
    text: str, pace: float, audio: Samples, rate: int, readings: Sequence[Reading], spans: Sequence[Span]
) -> Speech:
    """For a voice that makes a piece all at once."""
    first, last = sounding_span(audio, rate)
    within = np.reshape(spans, (-1, 2)).clip(first / rate, last / rate) - first / rate
    pause = silence(int(rate * pause_after(text, pace)))
    levelled = at_speaking_level(audio[first:last], rate)
    return Speech(np.concatenate([levelled, pause]), rate, timed(readings, within.tolist()))
