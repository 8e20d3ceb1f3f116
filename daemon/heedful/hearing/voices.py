"""The voices of one conversation: who woke the speaker, and who was talking before. In memory only."""

import numpy as np

from heedful.audio.samples import RATE, Samples
from heedful.hearing.tape import Tape
from heedful.hearing.voiceprint import Voiceprint, Voiceprinter, merged

_COMPARED_S = 2.0  # the latest part only, since one voice may have taken over from another
_LEARNT_S = 6.0
_EARLIER_WITHIN_S = 20.0
_EARLIER_STRETCH_S = 2.0  # a television has several voices, so its talk is not averaged
_EARLIER_STRETCHES = 4
_LEAST_EARLIER_S = 1.0


class Voices:
    """Belongs to the recogniser's worker."""

    def __init__(self, tape: Tape, voiceprinter: Voiceprinter | None) -> None:
        self._tape = tape
        self._voiceprinter = voiceprinter
        self._caller: Voiceprint | None = None
        self._earlier: list[Voiceprint] = []

    def learn(self, start: float, through: float, first: bool) -> None:
        """That stretch of the tape is the user. The `first` of a conversation replaces whoever was known."""
        audio = self._tape.read(start, min(through, start + _LEARNT_S))
        if first:
            self.know(audio, self._tape.read_talk(start - _EARLIER_WITHIN_S, start))
        elif self._voiceprinter and self._caller and (more := self._voiceprinter(audio)):
            self._caller = merged([self._caller, more])

    def learn_other(self, start: float, through: float) -> None:
        """That stretch of the tape is somebody else, who counts as an earlier voice from now on."""
        audio = self._tape.read(max(start, through - _EARLIER_STRETCH_S), through)
        if self._voiceprinter and self._caller and (other := self._voiceprinter(audio)):
            self._earlier = [*self._earlier, other][-_EARLIER_STRETCHES:]

    def know(self, caller: Samples, earlier: Samples | None = None) -> None:
        self.forget()
        if self._voiceprinter is None:
            return
        self._caller = self._voiceprinter(caller)
        if earlier is not None and len(earlier) >= _LEAST_EARLIER_S * RATE:
            latest = earlier[-round(_EARLIER_STRETCHES * _EARLIER_STRETCH_S * RATE) :]
            stretches = np.array_split(latest, max(1, round(len(latest) / RATE / _EARLIER_STRETCH_S)))
            self._earlier = [each for each in map(self._voiceprinter, stretches) if each]

    def forget(self) -> None:
        self._caller, self._earlier = None, []

    def likeness(self, audio: Samples) -> tuple[float | None, float | None]:
        """The probabilities that this is the user, and that it is someone who was talking before them."""
        printer, caller, earlier = self._voiceprinter, self._caller, self._earlier
        if not (printer and caller and (heard := printer(audio[-round(_COMPARED_S * RATE) :]))):
            return None, None
        # Any of them may be the one, so their odds are averaged.
        shares = [printer.same_voice(heard, each) for each in earlier]
        odds = sum(share / (1 - share) for share in shares) / len(shares) if shares else None
        return printer.same_voice(heard, caller), None if odds is None else odds / (1 + odds)
