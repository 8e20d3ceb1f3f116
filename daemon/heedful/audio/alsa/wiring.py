"""Everything the card needs to know for one opening, once the board and the settings have been combined."""

from dataclasses import dataclass
from typing import Literal, Protocol

from heedful.audio.card import Reference
from heedful.audio.samples import Samples


class Chip(Protocol):
    """A board's own processor, for as long as the card is open."""

    direction: float | None

    def start(self) -> None: ...

    def inspect(self, samples: Samples, seconds: float) -> None:
        """Sees all that is captured, unconverted. Raises `CardError` if the card must be opened again."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Wiring:
    board: str = "plain"
    input: str = ""  # empty: the default device
    output: str = ""
    input_rate: int = 0  # 0: whatever suits the device
    output_rate: int = 0
    input_channels: int = 1
    output_channels: int = 0
    microphones: tuple[int, ...] = (0,)  # the first that works is used
    loopback: tuple[int, ...] = ()
    rotates: bool = False
    reference: Reference = "software"
    flush: Literal["auto", "drop", "keep"] = "auto"
    buffer_ms: int = 30
    keep_awake: bool = False
    mute_switch: bool = False  # so that a run of zeros may be what the owner wants
    warnings: tuple[str, ...] = ()
    chip: Chip | None = None

    @property
    def hears_stereo(self) -> bool:
        """Whether the reference has both channels. If not, their difference could not be cancelled."""
        return self.reference == "software" or (self.reference == "loopback" and len(self.loopback) == 2)
