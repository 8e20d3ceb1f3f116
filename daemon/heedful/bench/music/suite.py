"""Runs the trials, and gives a line for each figure as it is known."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, Samples, silence
from heedful.bench.barge_in.corpus import Corpus
from heedful.bench.music.trials import LEVELS, MASTERED_DB, USER_DB, WIDE_DB, Level, Trials, is_stop, is_wake
from heedful.bench.scene import at_level
from heedful.config.settings import Settings
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.service.engines import load_engines

_ROOM_MINUTES = 2
_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus")


def read_songs(folder: Path) -> list[Samples]:
    if not (files := sorted(path for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES)):
        raise HeedfulError(f"{folder} holds no songs; name a folder of {', '.join(_SUFFIXES)} files")
    return [at_level(read_audio(file), MASTERED_DB).clip(-1, 1) for file in files]


def measure_music(
    settings: Settings, corpus: Corpus, folder: Path, limit: int | None, minutes: int, seed: int
) -> Iterator[str]:
    songs = read_songs(folder)
    trials = Trials(settings, load_engines(settings, steady=True), corpus, songs, seed)
    name = settings.wake.word.lower().split()[-1]
    wakes = [clip for clip in corpus.of_kind("wake") if clip.text.lower().endswith(name)]
    stops = [clip for clip in corpus.of_kind("command") if clip.text.lower() == "stop"]
    for what, clips, is_heard in (("wake word", wakes[:limit], is_wake), ('"stop"', stops[:limit], is_stop)):
        for condition, level in LEVELS.items():
            missed = sum(not any(map(is_heard, notes)) for _, notes in trials.calls(clips, level))
            yield f"{what} missed, music {condition}: {missed} of {len(clips)}"

    rooms, seconds = range(-(-minutes // _ROOM_MINUTES)), 60 * _ROOM_MINUTES
    nobody, loud, level = silence(seconds * RATE), LEVELS["10 dB louder"], LEVELS["as loud"]
    stretches: dict[str, Callable[[int], list[Note]]] = {
        "songs, 10 dB louder": lambda n: trials.stretch(_medley(songs, n), nobody, _by_turns(loud, n), n),
        'talk radio that says "stop" and the wake word, 10 dB louder': lambda n: trials.stretch(
            trials.talk(seconds, MASTERED_DB - 6, n, [*wakes, *stops]), nobody, _by_turns(loud, n), n
        ),
        "other people's talk over songs": lambda n: trials.stretch(
            _medley(songs, n), trials.talk(seconds, USER_DB, n), _by_turns(level, n), n
        ),
    }
    for what, run in stretches.items():
        for sound, its_rooms in (("mono", rooms[::2]), ("wide stereo", rooms[1::2])):
            found = [note for room in its_rooms for note in run(room)]
            woken, length = sum(map(is_wake, found)), len(its_rooms) * _ROOM_MINUTES
            if length:
                yield f"{length} min of {what}, {sound}: {woken} wakes, {len(found) - woken} commands"


def _by_turns(level: Level, room: int) -> Level:
    return replace(level, side_db=WIDE_DB if room % 2 else None)


def _medley(songs: list[Samples], number: int) -> Samples:
    first = 5 * number % len(songs)
    return np.concatenate([*songs[first:], *songs[:first]])[: 60 * _ROOM_MINUTES * RATE]
