"""The work done on every block, in C. Its sources are in `native/`; `scripts/setup` builds them.

An array of the wrong size raises `ValueError`. Unless it says otherwise, an object belongs to one thread.
"""

from heedful.audio.echo.canceller import Cancelled, Powers
from heedful.audio.samples import Samples

REACH: int
"""Samples needed on each side of one that is read between two others."""
PLAYING_ENERGY: float
"""A reference block with less counts as silent."""
LEAD_S: float
"""How much early the software reference is given."""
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

def pcm16_bytes(samples: Samples, /) -> bytes: ...

class Stir:
    def measure(self, block: Samples, /) -> float:
        """How far it stands out from the room's steady noise, in dB, in the band where it does so most."""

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
    def foresee(self, reference: Samples, /) -> Samples:
        """The echo of this block, before it is heard. `estimate` must follow, with no reference."""
    def estimate(
        self, microphone: Samples, reference: Samples | None, one_clock: bool, /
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

class Mix:
    """What `Mixer` keeps where the playback callback can reach it. Safe on any thread."""

    def attach(self, rate: int, ring: Samples, /) -> None: ...
    def play(self, reply: int, audio: Samples, /) -> None: ...
    def drop(self, reply: int, /) -> bool: ...
    def position(self, t: float, /) -> tuple[int, float]: ...
    def chime(self, audio: Samples, /) -> None: ...
    def ring(self, on: bool, /) -> None: ...
    def set_gain(self, factor: float, /) -> None: ...
    def busy(self) -> bool:
        """Something waits to be rendered."""
    def next_heard_at(self) -> float: ...
    def render(self, frames: int, heard_at: float, stereo: bool = False, /) -> Samples: ...
    def add_music(self, frames: Samples, cushion: int, /) -> int:
        """Returns how many of the stereo frames it had room for."""
    def end_music(self) -> None: ...
    def clear_music(self) -> None: ...
    def set_music_level(self, gain: float, width: float, held: bool, /) -> None: ...
    def music_state(self) -> tuple[int, int, int]:
        """The rate, the frames that wait, and how often they have run out too soon."""

class CaptureClock:
    """Follows the microphone's samples while there are any, and the monotonic clock between openings."""

    def now(self) -> float: ...
    def origin(self) -> float:
        """When it read zero, on the monotonic clock."""

class Recorder:
    """Queues up to 2 s of a stream of float32 frames for one reader."""

    def __init__(self, clock: CaptureClock, rate: int, channels: int, period: int, /) -> None: ...
    def callback(self) -> tuple[int, int]:
        """The addresses of a PortAudio callback and its data. Keep this object until the stream is closed."""
    def add(self, period: Samples, now: float, age: float, overflowed: bool, /) -> None:
        """What the callback does, at `now` on the monotonic clock."""
    def take(self, timeout_s: float, /) -> tuple[float, int, bool, Samples] | None:
        """Waits for a batch. Gives its start, its first frame, whether a gap came before, and its samples."""
    def set_batch(self, periods: int, /) -> None:
        """From any thread; a reader that waits sees it with the next period."""
    def overruns(self) -> int: ...

class Player:
    """Renders a mix into a stream of int16 frames, and keeps a copy for one reader: half the sum and half the
    difference of the channels, interleaved."""

    def __init__(
        self,
        clock: CaptureClock,
        mix: Mix,
        rate: int,
        channels: int,
        period: int,
        hiss: bool,
        stereo: bool,
        /,
    ) -> None: ...
    def callback(self) -> tuple[int, int]:
        """As `Recorder.callback`."""
    def restart(self) -> None:
        """Call while the stream is stopped."""
    def take(self) -> tuple[float, int, bool, Samples] | None:
        """As `Recorder.take`, but at once: a run of sound or of silence, and when it begins to be heard."""
    def queued_until(self) -> float: ...
    def underruns(self) -> int: ...

class Polyphase:
    """Gives `up` frames for every `down`. `taps` has a row for each of the `up` phases."""

    def __init__(self, taps: Samples, up: int, down: int, /) -> None: ...
    def restart(self, frame: int, /) -> int: ...
    def convert(self, interleaved: Samples, channels: int, /) -> Samples: ...

class SoftwareReference:
    """What was played, laid on the capture clock by the card's timestamps."""

    def __init__(self, converter: Polyphase, channels: int = 1, /) -> None:
        """Two channels are interleaved, in and out."""
    def resting(self) -> bool:
        """Nothing is playing or about to."""
    def add(self, frame: int, heard_at: float, audio: Samples, /) -> None:
        """`frame` counts from playback's last start."""
    def cut(self, at: float, /) -> None:
        """What was due after `at` has been dropped."""
    def take(self, start: int, /) -> tuple[Samples, bool]:
        """The block from this sample on, and whether the alignment has moved since the last one."""
