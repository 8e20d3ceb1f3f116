"""`[audio]`: which sound card, and how. What is left out comes from the board's profile."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from heedful.config.tables import Between, Invalid

Channel = Annotated[int, Between(0, 31)]
Rate = Annotated[int, Between(8_000, 192_000)]


@dataclass(frozen=True)
class AudioSettings:
    board: str = "auto"
    input: str = ""
    output: str = ""
    input_rate: Rate | None = None
    output_rate: Rate | None = None
    channels: Annotated[int, Between(1, 32)] | None = None
    microphone_channel: Channel | None = None
    loopback_channels: tuple[Channel, ...] = ()
    buffer_ms: Annotated[int, Between(10, 2000)] = 30
    reference: Literal["auto", "loopback", "software", "none"] = "auto"
    flush: Literal["auto", "drop", "keep"] = "auto"
    keep_awake: bool = False
    mixer: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.board.lower() != "auto":
            from heedful_hardware.boards import boards

            if self.board.lower() not in boards():
                raise Invalid(
                    "board", f"{self.board!r} is not a board; use auto or one of {', '.join(boards())}"
                )
        if self.microphone_channel in self.loopback_channels:
            raise Invalid("microphone_channel", "is also one of loopback_channels; they must differ")
        highest = max((self.microphone_channel or 0, *self.loopback_channels))
        if self.channels and highest >= self.channels:
            raise Invalid(
                "channels", f"{self.channels} is too few for channel {highest}; channels count from 0"
            )
        for control, value in self.mixer.items():
            if not isinstance(value, int | str):
                raise Invalid(f"mixer.{control}", "must be a whole number, true, false or text in quotes")
