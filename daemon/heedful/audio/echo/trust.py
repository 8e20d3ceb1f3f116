"""Whether a voice that gets past the canceller may be the speaker's own.

When the reference has slipped, the echo sounds like a user. Only its level tells the two apart.
"""

from heedful.audio._native import energy
from heedful.audio.card import Captured
from heedful.audio.echo.ceiling import EchoCeiling
from heedful.audio.echo.cleaned import Cleaned
from heedful.audio.samples import BLOCK

_LOUD = BLOCK * 1e-5  # a block's energy at -50 dBFS
_PROOF = 48  # loud blocks played with no voice getting past
_CANCELLED_SHARE, _CANCELLED_WORTH = 0.05, 4  # a block that is plainly cancelled counts for more
_VOICE, _NO_VOICE = 0.5, 0.3
_PLAYING_S = 0.1
_ECHO_S = 0.5  # the largest slip that the card does not follow, and the room's ringing
_SETTLED = 200  # loud blocks in which a canceller finds its way again
_DEEPLY_CANCELLED_SHARE = 0.01


class Trust:
    """It is lost whenever the card realigns, and earned by playing for a while with nothing getting past."""

    def __init__(self) -> None:
        self._proof = 0
        self._leaked = False
        self._played_at = -_ECHO_S

    def doubts(self, captured: Captured, cleaned: Cleaned) -> bool:
        if captured.realign:
            self._proof = 0
        if self._proof >= _PROOF:
            self._leaked = False
            return False
        near = cleaned.near_voice or 0.0
        if energy(captured.reference) > _LOUD:
            self._played_at = captured.end
            if near < _NO_VOICE:
                cancelled = energy(cleaned.linear) < _CANCELLED_SHARE * energy(captured.microphone)
                self._proof += _CANCELLED_WORTH if cancelled else 1
        silent_s = captured.end - self._played_at
        if near >= _VOICE and (self._leaked or silent_s < _PLAYING_S):
            self._proof, self._leaked = 0, True
        self._leaked &= silent_s < _ECHO_S
        return self._leaked


class Settling:
    """For a few seconds after a software reference has moved, a voice must be louder than the echo could be.

    That asks little of a user, since the reply is ducked as soon as a voice is noticed.
    """

    def __init__(self) -> None:
        self._ceiling = EchoCeiling()
        self._settled = _SETTLED

    def may_be_echo(self, captured: Captured, cleaned: Cleaned) -> bool:
        played, heard, near = energy(captured.reference), energy(captured.microphone), cleaned.near_voice or 0
        self._ceiling.add(played, heard, near < _NO_VOICE)
        if captured.realign:
            self._settled = 0
        if self._settled >= _SETTLED:
            return False
        if played > _LOUD and near < _NO_VOICE:
            deeply = energy(cleaned.linear) < _DEEPLY_CANCELLED_SHARE * heard
            self._settled += _CANCELLED_WORTH if deeply else 1
        return near < _VOICE or not self._ceiling.is_exceeded()
