"""The kernel's sound cards, as /proc/asound shows them. Reading it opens no device."""

import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PROC = Path("/proc")
LOW_DB = -10
# The controls that a reply passes through. Others, such as a microphone's monitor, are meant to be down.
_OUTPUT_CONTROL = re.compile(
    r"Master|PCM|Playback|Digital|DAC|Front|Speaker|Headphone|Headset|Line Out|(HP|Line) DAC"
)


@dataclass(frozen=True)
class Card:
    number: int
    id: str
    name: str
    usb_id: str = ""
    pcm: str = ""  # the first capture device's id, which names the codec
    capture_channels: int = 0  # known for USB cards only, where the firmware decides it
    plays: bool = False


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
        usb_id, plays = _read(folder / "usbid").strip(), any(folder.glob("pcm*p"))
        cards.append(Card(int(number), card_id, name.strip(), usb_id, pcm, int(channels or 0), plays))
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


def low_levels(card: Card) -> dict[str, str]:
    """The levels of playback controls that are muted or below `LOW_DB`, by their names in `amixer sset`."""
    try:
        command = ["amixer", "-c", str(card.number), "scontents"]
        listing = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=2).stdout
    except (OSError, subprocess.SubprocessError):
        return {}
    low = {}
    for name, index, body in re.findall(
        r"^Simple mixer control '(.*)',(\d+)\n((?: .*\n)*)", listing, re.MULTILINE
    ):
        if not _OUTPUT_CONTROL.fullmatch(name):
            continue
        # A line gives a channel's playback side, then its capture side.
        playback = "".join(line.partition("Capture")[0] for line in body.splitlines())
        level_db = min(map(float, re.findall(r"\[(-?[\d.]+)dB\]", playback)), default=0.0)
        if "[off]" in playback or level_db < LOW_DB:
            muted = "[off]" in playback or level_db < -999
            low[f"'{name}',{index}"] = "muted" if muted else f"at {level_db:.0f} dB"
    return low
