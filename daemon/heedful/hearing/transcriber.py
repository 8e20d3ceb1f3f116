"""The recogniser worker: reads an utterance off the tape and says what it says and what it sounds like."""

import difflib
from collections.abc import Callable

from heedful.audio.samples import RATE, Samples
from heedful.conversation.actions import Recognise
from heedful.conversation.events import Sound, Transcript
from heedful.conversation.exchange import Fit
from heedful.conversation.lexicon import tokens
from heedful.hearing.recognisers import Recogniser
from heedful.hearing.tape import Tape

_WAKE_LAG_S = 0.18  # from the wake word's end until it is noticed
_WAKE_WORDS = 4
_ALIKE = 0.6
_SHORT_TURN_S = 1.8


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, however it is spelt, or None if nothing near the start resembles it."""
    words = text.split()
    likeness = [
        difflib.SequenceMatcher(None, "".join(tokens(word)), wake_word).ratio()
        for word in words[:_WAKE_WORDS]
    ]
    if not likeness or max(likeness) < _ALIKE:
        return None
    return " ".join(words[likeness.index(max(likeness)) + 1 :])


class Transcriber:
    def __init__(
        self,
        tape: Tape,
        recogniser: Recogniser,
        judge_sound: Callable[[Samples], Sound] | None,
        remote: Callable[[Samples], str | None] | None,
        fit: Callable[[str], Fit],
        wake_word: str,
    ) -> None:
        self._tape = tape
        self._recogniser = recogniser
        self._judge_sound = judge_sound
        self._remote = remote
        self._fit = fit
        self._wake_word = wake_word

    def handle(self, job: Recognise) -> Transcript:
        answered = job.whole and job.final
        text, audio = self._words(job, answered)
        sound = None
        short_turn = answered and job.woke_at is None and len(audio) <= _SHORT_TURN_S * RATE
        if self._judge_sound and (short_turn or not job.whole):
            sound = self._judge_sound(audio)
        fit: Fit = self._fit(text) if answered else "none"
        return Transcript(job.utterance, job.through, text, job.final, job.whole, sound, fit)

    def _words(self, job: Recognise, answered: bool) -> tuple[str, Samples]:
        if job.woke_at is None:
            return self._from(job.start, job, answered)
        # A recogniser that gets the wake word too is surer of the word after it. One that streams
        # could not afford to start again when it misses the wake word.
        if not self._recogniser.streaming:
            text, audio = self._from(job.start, job, answered)
            if (request := after_wake_word(text, self._wake_word)) is not None:
                return request, audio
        return self._from(job.woke_at - _WAKE_LAG_S, job, answered)

    def _from(self, start: float, job: Recognise, answered: bool) -> tuple[str, Samples]:
        audio = self._tape.read(start, job.through)
        text = self._remote(audio) if self._remote and answered else None
        if text is None:
            text = self._recogniser.transcribe((self, job.utterance, start), audio, job.final)
        return text, audio
