"""Board profiles. Each is one file in `profiles/`; a new board needs no code."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from heedful_hardware.cards import Card

PLAIN = "plain"


@dataclass(frozen=True)
class Board:
    """Channels count from 0 and pins are BCM numbers."""

    name: str
    title: str
    loudspeaker: str  # where it must be plugged in

    # A card is this board if every one of these that is given matches.
    usb_id: str = ""
    card_ids: tuple[str, ...] = ()
    codec: str = ""
    firmware_channels: int = 0

    rate: int = 0  # 0: whatever the card offers
    capture_channels: int = 0  # 0: as many as the channels named below need
    playback_channels: int = 0
    plays: bool = True
    microphones: tuple[int, ...] = ()
    processed: int | None = None  # the channel from which the board's own chip has removed the echo
    loopback: tuple[int, ...] = ()
    rotates: bool = False  # the order of the channels changes from one start to the next
    reference: Literal["loopback", "software", "none"] = "software"
    flush: Literal["auto", "drop", "keep"] = "auto"
    mixer: Mapping[str, int | bool | str] = field(default_factory=dict)

    button_pin: int | None = None
    mute_switch: bool = False
    leds: Literal["none", "apa102", "xvf3000", "xvf3800"] = "none"
    led_count: int = 0
    led_power_pin: int | None = None

    overlay: str = ""
    driver: str = ""  # a kernel module that Raspberry Pi OS lacks
    i2c_addresses: tuple[int, ...] = ()  # how the installer knows a HAT that has no overlay yet

    chip: Literal["none", "xvf3000", "xvf3800"] = "none"  # which can be asked where a voice comes from

    def matches(self, card: Card) -> bool:
        identified = card.usb_id == self.usb_id if self.usb_id else card.id in self.card_ids
        return identified and self.codec in card.pcm and self.firmware_channels in (0, card.capture_channels)


@functools.cache
def boards() -> Mapping[str, Board]:
    found = {}
    for path in sorted(Path(__file__).with_name("profiles").glob("*.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        table.update({key: tuple(value) for key, value in table.items() if isinstance(value, list)})
        found[path.stem] = Board(path.stem, **table)
    return found


def board_of(card: Card) -> Board:
    """Of two profiles that fit, one for this very firmware wins, then the one with more microphones."""
    fitting = [board for board in boards().values() if board.matches(card)]
    return max(fitting, key=lambda b: (b.firmware_channels, len(b.microphones)), default=boards()[PLAIN])
