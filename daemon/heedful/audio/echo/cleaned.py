"""What the echo front end makes of one captured block."""

from dataclasses import dataclass

from heedful.audio.samples import Samples


@dataclass(frozen=True, eq=False)
class Cleaned:
    # Echo removed as far as leaves the user's words whole: for the recogniser and the wake word.
    # It lags the microphone by 2 ms.
    linear: Samples
    # Residual echo suppressed hard: for voice activity and for the user's level. It lags by 10 ms.
    gated: Samples
    # How likely it is that a voice other than the speaker's own sounds in this block. It reacts sooner
    # than voice activity can. None while nothing has been played lately and the front end is resting.
    near_voice: float | None
    # A voice in this block may well be the speaker's own, since the reference has not proved right.
    doubted: bool = False
    # The canceller is still settling, and this block is no louder than the echo alone could make it.
    like_echo: bool = False
