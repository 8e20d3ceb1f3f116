"""The work done on every block, in C. Its sources are in `native/`; `scripts/setup` builds them.

An array of the wrong size raises `ValueError`. An object belongs to one thread at a time.
"""

from heedful.audio.echo.canceller import Cancelled, Powers
from heedful.audio.samples import Samples

REACH: int
"""Samples needed on each side of one that is read between two others."""
PLAYING_ENERGY: float
"""A reference block with less counts as silent."""
PARTS: int
"""Blocks of echo path."""
PAST: int
"""How many samples of the reference `KalmanFilter.rewrite` takes."""
BANDS: int
OVERLAP: int
"""How many samples late the resynthesised sound is."""
FEATURES: int
RESIDUE: int
"""The row of `BANDS` features that holds the residue's levels, in bels."""
PLAYED: int
"""Likewise for the reference."""

def energy(samples: Samples, /) -> float: ...
def varying_energy(samples: Samples, /) -> float:
    """Without the constant offset that some converters have."""

def read_between(audio: Samples, position: float, count: int, /) -> Samples:
    """`count` samples from a fractional `position`, by windowed-sinc interpolation."""

class KalmanFilter:
    hold: int
    """For this many played blocks nothing is learnt, because the reference may be out of step."""
    @property
    def age(self) -> int:
        """Played blocks that it has learnt from, up to 1,000."""
    @property
    def drift(self) -> float:
        """Samples a block by which the reference's delay must grow."""
    @property
    def worth_rehearsing(self) -> int:
        """How many of the latest blocks still have something to teach."""
    def estimate(
        self, microphone: Samples, reference: Samples, one_clock: bool, /
    ) -> tuple[Samples, Samples, Powers]:
        """The residue, the echo and the doubt of this block, from the path as it was known before it."""
    def rehearse(self, blocks_ago: int, /) -> None:
        """Learn from an earlier block again."""
    def profile(self) -> Powers:
        """The power of each block of the path."""
    def restart(self) -> None:
        """Forget the path, but not the loudspeaker's curve or the drift."""
    def loosen(self) -> None:
        """Echo is getting through that the filter believed it had."""
    def remember(self) -> None: ...
    def recall(self) -> None:
        """Undo what was learnt since `remember`, while the reference was out of step."""
    def rewrite(self, past: Samples, /) -> None:
        """The reference's delay has changed; `past` is what it would have been."""
    def advance(self, samples: int, /) -> None:
        """Move the path earlier, to make up for a reference that is delayed by that much more."""

class Suppressor:
    def __init__(self, tables: tuple[Samples, Samples, Powers], weights: Powers, /) -> None: ...
    def rest(self, microphone: Samples, /) -> Samples:
        """Keeps an eye on the room's noise, and gives the block back as late as `clean`'s gated sound."""
    def clean(self, block: Cancelled, /) -> tuple[Samples, Samples, float]:
        """The fields of `Cleaned`."""

class FeatureTracker:
    """What a `Suppressor` tells its network, for training."""

    def __init__(self, tables: tuple[Samples, Samples, Powers], /) -> None: ...
    def rest(self, microphone: Samples, /) -> Samples: ...
    def measure(self, block: Cancelled, /) -> Powers: ...
