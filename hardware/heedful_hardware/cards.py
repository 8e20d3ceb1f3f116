"""The kernel's sound cards, as /proc/asound shows them. Reading it opens no device."""

import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PROC = Path("/proc")


@dataclass(frozen=True)
class Card:
    number: int
    id: str
    name: str
    usb_id: str = ""
    pcm: str = ""  # the first capture device's id, which names the codec
    capture_channels: int = 0  # known for USB cards only, where the firmware decides it


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:  # absent, or unplugged since the list was read
        return ""


def _field(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE | re.DOTALL)
    return found[1].strip() if found else ""


def sound_cards() -> list[Card]:
    cards = []
    for number, card_id, name in re.findall(
        r"^ ?(\d+) \[(\S+) *\]: .*? - (.*)$", _read(PROC / "asound/cards"), re.MULTILINE
    ):
        folder = PROC / f"asound/card{number}"
        channels = _field(r"^Capture:.*?Channels: (\d+)", _read(folder / "stream0"))
        pcm = _field(r"^id: ([^\n]*)", _read(folder / "pcm0c/info"))
        cards.append(
            Card(int(number), card_id, name.strip(), _read(folder / "usbid").strip(), pcm, int(channels or 0))
        )
    return cards


def holders(card: Card) -> dict[int, str]:
    """The threads that have the card open, with their programs' names where those can be seen."""
    found = {}
    for status in sorted(PROC.glob(f"asound/card{card.number}/pcm*/sub*/status")):
        if pid := _field(r"^owner_pid\s*: (\d+)", _read(status)):
            found[int(pid)] = _read(PROC / pid / "comm").strip() or "another user's program"
    return found


def set_levels(card: Card, levels: Mapping[str, object]) -> list[str]:
    """Sets mixer controls, named as `amixer controls` lists them. Returns those it could not set."""
    failed = []
    for control, value in levels.items():
        name, _, index = control.partition(",")
        setting = ("on" if value else "off") if isinstance(value, bool) else str(value)
        identity = f"name='{name}',index={index or 0}"
        try:
            command = ["amixer", "-q", "-c", str(card.number), "--", "cset", identity, setting]
            subprocess.run(command, check=True, capture_output=True, timeout=2)
        except (OSError, ValueError, subprocess.SubprocessError):
            failed.append(control)
    return failed
