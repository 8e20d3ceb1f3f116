"""Calls over music, and stretches in which nobody calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, Samples, gain, silence
from heedful.bench.barge_in.conditions import Condition
from heedful.bench.barge_in.corpus import Clip, Corpus
from heedful.bench.music.session import session
from heedful.bench.replay import Stage
from heedful.bench.scene import at_level, lay
from heedful.config.settings import Settings
from heedful.conversation.notes import Note
from heedful.service.engines import Engines

USER_DB = -26
MASTERED_DB = -14
WIDE_DB = -12
_SETTLING_S = 4.0
_ANSWER_WITHIN_S = 1.2
_BETWEEN_CALLS_S = 1.5
_TALK = ("request", "backchannel", "answer", "nonspeech", "babble")


@dataclass(frozen=True)
class Level:
    music_db: float
    side_db: float | None = None  # the channels' difference against their sum, with two loudspeakers apart


LEVELS = {
    "as loud": Level(USER_DB),
    "10 dB louder": Level(USER_DB + 10),
    "as loud, wide stereo": Level(USER_DB, side_db=WIDE_DB),
    "10 dB louder, wide stereo": Level(USER_DB + 10, side_db=WIDE_DB),
    "as loud, very wide stereo": Level(USER_DB, side_db=-3),
}


def is_wake(note: Note) -> bool:
    return note.type == "woke"


def is_stop(note: Note) -> bool:
    return note.type == "music_command" and note.fields["command"] == "stop"


@dataclass(frozen=True)
class Trials:
    settings: Settings
    engines: Engines
    corpus: Corpus
    songs: Sequence[Samples]
    seed: int = 0

    def calls(self, clips: Sequence[Clip], level: Level) -> Iterator[tuple[Clip, list[Note]]]:
        """The clips are shared out among the songs, each of which has a room of its own."""
        for number, song in enumerate(self.songs):
            if not (its_clips := clips[number :: len(self.songs)]):
                return
            random, at_s, times = Random(f"{self.seed} {number}"), _SETTLING_S, []
            voices = [at_level(read_audio(clip.file), USER_DB) for clip in its_clips]
            for voice in voices:
                times.append((at_s, over_s := at_s + len(voice) / RATE + _ANSWER_WITHIN_S))
                at_s = over_s + _BETWEEN_CALLS_S
            sounds = silence(round(at_s * RATE))
            for voice, (start_s, _) in zip(voices, times, strict=True):
                lay(sounds, voice, start_s)
            stage, side = self._stage(level, sounds, random), self._side(song, number, level)
            with session(self.settings, self.engines, stage, song, side) as playing:
                for clip, (start_s, over_s) in zip(its_clips, times, strict=True):
                    playing.until(start_s)
                    yield clip, playing.until(over_s)
                    playing.play_on()

    def stretch(self, music: Samples, sounds: Samples, level: Level, number: int) -> list[Note]:
        """The wakes and commands in as long as `sounds` lasts."""
        stage, found = self._stage(level, sounds, Random(f"{self.seed} {number}")), []
        with session(self.settings, self.engines, stage, music, self._side(music, number, level)) as playing:
            for second in range(1, len(sounds) // RATE + 1):
                if wrong := [n for n in playing.until(second) if n.type in ("woke", "music_command")]:
                    found.append(wrong[0])
                    playing.play_on()
        return found

    def talk(self, seconds: float, level_db: float, number: int, also: Sequence[Clip] = ()) -> Samples:
        """Clips of people talking, with pauses. Every third is one of `also`."""
        random, pieces = Random(f"{self.seed} talk {number}"), [silence(RATE)]
        clips = self.corpus.of_kind(*_TALK)
        while sum(map(len, pieces)) < seconds * RATE:
            clip = random.choice(also if also and random.random() < 1 / 3 else clips)
            pieces += [
                at_level(read_audio(clip.file), level_db),
                silence(round(random.uniform(0.2, 2) * RATE)),
            ]
        return np.concatenate(pieces)[: round(seconds * RATE)]

    def _stage(self, level: Level, sounds: Samples, random: Random) -> Stage:
        acoustics = Condition(level.music_db).acoustics(self.corpus, random)
        if level.side_db is not None:
            right = Condition(level.music_db).acoustics(self.corpus, random).rir
            assert right is not None
            further = silence(random.randrange(RATE // 1000, RATE // 200))  # by 0.3 to 1.7 m
            acoustics = replace(acoustics, right_rir=np.concatenate([further, right]))
        return Stage(len(sounds) / RATE, acoustics, sounds, seed=random.randrange(2**32))

    def _side(self, music: Samples, number: int, level: Level) -> Samples | None:
        """Songs are read in mono, so another one stands in for the difference of the channels."""
        if level.side_db is None:
            return None
        other = self.songs[(number + len(self.songs) // 2) % len(self.songs)]
        return np.resize(other, len(music)) * gain(level.side_db)
