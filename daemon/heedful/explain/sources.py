"""Where an explanation's evidence comes from: a replay's folder, or the running daemon."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from heedful.audio.files import read_audio
from heedful.audio.samples import BLOCK, BLOCK_S, Samples
from heedful.config.places import state_directory
from heedful.config.tables import read_text
from heedful.errors import HeedfulError
from heedful.explain.account import Account, gather
from heedful.explain.narration import narrate
from heedful.service.client import NotRunning, call
from heedful.store.history import read_history_json
from heedful.unicode import read_json

MAX_FILE_BYTES = 50_000_000
_RECENT_TURNS = 500


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str
    account: Account
    # Rows of the time, the room's level, the loudspeaker's, and the probability of speech.
    levels: np.ndarray
    room: str = "Room, echo removed"
    microphone: Samples | None = None
    history: Sequence[Mapping[str, Any]] = ()


def from_daemon() -> Evidence:
    try:
        notes, levels = call("notes"), call("levels")
    except NotRunning as error:
        raise NotRunning(f"{error}, or name a folder that `heedful replay` wrote") from error
    history = read_history_json(state_directory(), _RECENT_TURNS)
    return Evidence(
        "the running speaker", gather(notes), np.array(levels, float).reshape(-1, 4), history=history
    )


def from_replay(folder: Path) -> Evidence:
    events = folder / "events.jsonl"
    if not events.is_file():
        inner = sorted(folder.glob("*/events.jsonl"))
        hint = f"one scene's, such as {inner[0].parent}" if inner else "one that `heedful replay` wrote"
        raise HeedfulError(f"there is no {events}; the folder must be {hint}")
    sounds = (folder / "microphone.wav", folder / "speaker.wav")
    microphone, speaker = (read_audio(file) if file.exists() else None for file in sounds)
    reading, name = events, folder.resolve().name
    try:
        account = gather(
            read_json(line) for line in read_text(events, MAX_FILE_BYTES).split("\n") if line.strip()
        )
        reading = folder / "history.json"
        history = read_json(read_text(reading, MAX_FILE_BYTES)) if reading.exists() else []
        narrate(account, history)  # so that a damaged history is named here
        if (reading := folder / "levels.json").exists():
            levels = np.array(json.loads(read_text(reading, MAX_FILE_BYTES)), float).reshape(-1, 4)
            return Evidence(name, account, levels, microphone=microphone, history=history)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise HeedfulError(
            f"{reading} is not as heedful wrote it ({error!r}); replay the scene again"
        ) from error
    return Evidence(name, account, _levels_of(microphone, speaker), "Microphone", microphone, history)


def _levels_of(microphone: Samples | None, speaker: Samples | None) -> np.ndarray:
    if microphone is None or speaker is None:
        return np.zeros((0, 4))
    blocks = min(len(microphone), len(speaker)) // BLOCK
    powers = [
        (audio[: blocks * BLOCK].reshape(-1, BLOCK) ** 2).mean(axis=1) for audio in (microphone, speaker)
    ]
    decibels = [10 * np.log10(power + 1e-10) for power in powers]
    return np.column_stack([np.arange(1, blocks + 1) * BLOCK_S, *decibels, np.zeros(blocks)])
