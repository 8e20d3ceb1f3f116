"""Scene files: what happens in the simulated room, and when."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from heedful.audio.acoustics import convolve
from heedful.audio.files import read_audio
from heedful.audio.room import Acoustics
from heedful.audio.samples import RATE, Samples, active_level_db, gain, resample, silence
from heedful.bench.replay import Stage
from heedful.bench.user import User
from heedful.config.tables import Between, Invalid, read_toml
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.conversation.replying import MAX_REPLY_CHARS
from heedful.errors import HeedfulError
from heedful.speaking.sentences import SentenceStream
from heedful.speaking.speech import Voice

MAX_SCENE_S = 3700
MAX_SOUNDS = 2000
_LONGEST_RIR = 4 * RATE

Level = Annotated[float, Between(-120, 0)]
Time = Annotated[float, Between(0, MAX_SCENE_S)]


@dataclass(frozen=True)
class Room:
    echo_db: Level = Acoustics.echo_db
    rir: Path | None = None
    delay_ms: Annotated[float, Between(0, 800)] = Acoustics.delay_ms
    drive: Annotated[float, Between(0, 20)] = Acoustics.drive
    reference: Literal["loopback", "software", "none"] = "loopback"
    drift_ppm: Annotated[float, Between(-2000, 2000)] = 0.0


@dataclass(frozen=True)
class Sound:
    at_s: Time = 0.0
    file: Path | None = None
    say: str = ""
    level_db: Level | None = None
    rir: Path | None = None
    loop: bool = False
    speaker: Annotated[int, Between(0, 10_000)] = 0

    def __post_init__(self) -> None:
        if bool(self.file) == bool(self.say.strip()):
            raise Invalid("file", "a sound needs either `file` or `say`, and not both")
        if len(self.say) > MAX_TEXT_CHARS:
            raise Invalid("say", f"longer than the limit of {MAX_TEXT_CHARS} characters")


@dataclass(frozen=True)
class Button:
    at_s: Time
    hold_s: Time = 0.1


@dataclass(frozen=True)
class Scene:
    duration_s: Annotated[float, Between(0.1, MAX_SCENE_S)]
    seed: Annotated[int, Between(0, 2**63)] = 0
    reply: str = ""
    user_level_db: Level | None = None
    room: Room = field(default_factory=Room)
    sound: tuple[Sound, ...] = ()
    button: tuple[Button, ...] = ()

    def __post_init__(self) -> None:
        if len(self.reply) > MAX_REPLY_CHARS:
            raise Invalid("reply", f"longer than the limit of {MAX_REPLY_CHARS} characters")
        if len(self.sound) > MAX_SOUNDS:
            raise Invalid("sound", f"more than the limit of {MAX_SOUNDS}")
        starts = {"sound": [each.at_s for each in self.sound], "button": [each.at_s for each in self.button]}
        for name, times in starts.items():
            for number, at_s in enumerate(times, 1):
                if at_s >= self.duration_s:
                    raise Invalid(f"{name}[{number}].at_s", "is past the scene's end; raise duration_s")


def read_scene(path: Path) -> Scene:
    scene = read_toml(path, Scene)
    for file in (scene.room.rir, *(file for sound in scene.sound for file in (sound.file, sound.rir))):
        if file and not file.is_file():
            raise HeedfulError(f"{path}: there is no file {file}; relative paths start at the scene's folder")
    return scene


def spoken(voice: Voice, text: str, language: str = "en") -> Samples:
    sentences = SentenceStream(language)
    speeches = [voice.speak(piece) for piece in [*sentences.feed(text), *sentences.finish()]]
    return np.concatenate([silence(0), *(resample(speech.audio, speech.rate, RATE) for speech in speeches)])


def at_level(audio: Samples, level_db: float) -> Samples:
    return audio * np.float32(gain(level_db - active_level_db(audio)))


def lay(track: Samples, audio: Samples, at_s: float) -> None:
    room_left = track[round(at_s * RATE) :]
    room_left[: len(audio)] += audio[: len(room_left)]


def set_stage(scene: Scene, second_voice: Callable[[], Voice]) -> Stage:
    track = silence(round(scene.duration_s * RATE))
    users_db = Acoustics.echo_db if scene.user_level_db is None else scene.user_level_db
    for sound in scene.sound:
        audio = read_audio(sound.file) if sound.file else _said(second_voice(), sound)
        level_db = sound.level_db
        if level_db is None:
            level_db = active_level_db(audio) if sound.file else users_db
        if sound.loop and len(audio):
            audio = np.resize(audio, len(track))
        if sound.rir:
            audio = convolve(audio, _read_rir(sound.rir))
        lay(track, at_level(audio, level_db), sound.at_s)
    room = scene.room
    rir = _read_rir(room.rir) if room.rir else None
    return Stage(
        scene.duration_s,
        Acoustics(room.echo_db, rir, room.delay_ms, room.drive, room.reference, room.drift_ppm),
        track,
        scene.reply,
        scene.user_level_db,
        scene.seed,
        buttons=tuple((button.at_s, button.hold_s) for button in scene.button),
    )


def _said(voice: Voice, sound: Sound) -> Samples:
    if isinstance(voice, User):
        voice.speaker = sound.speaker
    return spoken(voice, sound.say)


def _read_rir(path: Path) -> Samples:
    return read_audio(path)[:_LONGEST_RIR]
