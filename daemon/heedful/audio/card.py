"""What a sound card does for the daemon. PyAudio and the simulated room both implement it.

Times are on the capture clock: seconds of audio captured since the daemon started, gaps included.
"""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from heedful.audio.mixer import Mixer
from heedful.audio.samples import Samples
from heedful.errors import HeedfulError

Reference = Literal["loopback", "software", "none"]
"""Where the copy of the loudspeaker's signal comes from; "none" when the board cancels echo itself."""


class CardError(HeedfulError):
    """The card is missing, busy or has stopped. Closing it and opening it again may cure that."""


@dataclass(frozen=True, eq=False)
class Captured:
    """`BLOCK` samples at `RATE`."""

    end: float
    microphone: Samples
    # What the loudspeaker played meanwhile. Always given, from the software copy if there is no loopback.
    reference: Samples
    # Samples were lost or playback restarted, so the echo's delay may have changed.
    realign: bool = False
    more: bool = False  # of its batch will follow with no wait
    direction: float | None = None  # of the latest voice, in degrees, from a board that finds it
    # Half the difference of the channels, while music plays in stereo. `reference` is half their sum.
    side: Samples | None = None


@dataclass(frozen=True)
class Pace:
    batch: int  # how many blocks may be gathered before the reader is woken
    output_may_sleep: bool = False  # while it is silent, and until there is something to play


class Playback(Protocol):
    """As much of the `Mixer` as the simulated room needs."""

    def attach(self, rate: int) -> None:
        """Called before the first `render` of each opening, with the card's playback rate."""

    def render(self, frames: int, heard_at: float) -> Samples:
        """The next frames, of which the first leaves the loudspeaker at `heard_at`. Never waits."""


@runtime_checkable
class StereoPlayback(Playback, Protocol):
    def render_stereo(self, frames: int, heard_at: float) -> Samples:
        """As `render`, in two rows: half the sum of the channels, and half their difference."""


class SoundCard(Protocol):
    @property
    def reference(self) -> Reference:
        """Known once open. It turns to "software" if the loopback channel proves dead."""

    def open(self, playback: Mixer) -> None:
        """Start capture and playback, or raise `CardError`. The capture clock runs on across openings."""

    def read(self) -> Captured:
        """Wait for the next block. Raises `CardError` if the card is lost or stalled."""

    def now(self) -> float:
        """The capture clock at this instant, from any thread."""

    def flush(self) -> float:
        """Drop what the device holds, where the board allows it, and keep playback running.
        Returns when the last sample rendered so far and not dropped leaves the loudspeaker."""

    def set_pace(self, pace: Pace) -> None:
        """From any thread. It holds across openings."""

    def close(self) -> None: ...
