"""Stretches of talking with no user at all, in which every duck and stop is a false one."""

from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

import numpy as np

from heedful.audio.files import read_audio
from heedful.audio.room import Acoustics
from heedful.audio.samples import RATE, SILENCE_DB, Samples, silence
from heedful.bench.barge_in.baselines import count_stops
from heedful.bench.barge_in.conditions import CONDITIONS
from heedful.bench.barge_in.corpus import Clip
from heedful.bench.barge_in.rig import Rig
from heedful.bench.barge_in.trials import Record
from heedful.bench.barge_in.voices import ROOMS, called_in, callers_in
from heedful.bench.replay import Replayer, Result, Run, Stage
from heedful.conversation.events import Set, Silence
from heedful.conversation.heard import Word
from heedful.speaking.speech import Speech, Voice

STRETCH_S = 60.0
BASELINE_MINUTES = 6
_OWN_FLUSH = "benchmark"
_DRIFT_PPM = 100


@dataclass(frozen=True)
class Stretch:
    """One minute from a cold start in a new room. With only its own voice, every fourth minute is `loud`,
    every third has a drifting software reference, and each has two flushes and two changes of volume."""

    part: str  # "own voice", "tv", or "loud tv", in which it knows the user's voice
    number: int

    @property
    def id(self) -> str:
        return f"{self.part} {self.number}"

    def run(self, rig: Rig) -> Record:
        random = rig.random(self.id)
        stage = self._stage(rig, random)
        texts = rig.everyday + rig.tempting * (2 if self.part == "own voice" else 0)
        random.shuffle(texts)
        replies = cycle(texts)

        def keep_talking(run: Run) -> bool:
            state = run.speaker.state
            if not (state.reply or state.utterance):
                run.recite(next(replies))
            return False

        record = _count(rig, self.id, rig.run(stage, keep_talking)) | {"part": self.part}
        if rig.variant.baselines and self.number < BASELINE_MINUTES:
            pieces = (rig.voice.recording(piece)[0] for text in cycle(texts) for piece in rig.pieces(text))
            record["baselines"] = count_stops(rig, stage, pieces)
        return record

    def _stage(self, rig: Rig, random: Random) -> Stage:
        if room := ROOMS.get(self.part):
            user = random.choice(callers_in(rig.corpus))
            caller, sounds = called_in(room, user, STRETCH_S, rig.corpus, random)
            acoustics, seed = room.acoustics(rig.corpus, random), random.randrange(2**32)
            return Stage(STRETCH_S, acoustics, sounds, "", room.user_db, seed, caller=caller)
        own = self.part == "own voice"
        condition = CONDITIONS[("loud" if self.number % 4 == 3 else "normal") if own else "tv"]
        acoustics = condition.acoustics(rig.corpus, random)
        sounds = condition.backdrop(STRETCH_S, rig.corpus, random)
        stage = Stage(STRETCH_S, acoustics, sounds, "", condition.user_db, random.randrange(2**32))
        if not own:
            return stage
        if self.number % 3 == 2:
            drift_ppm = random.choice((-_DRIFT_PPM, _DRIFT_PPM))
            acoustics = replace(acoustics, reference="software", drift_ppm=drift_ppm)
        volumes = [Set(volume=random.randrange(40, 100, 10)) for _ in range(2)]
        events: list[Silence | Set] = [Silence(_OWN_FLUSH), Silence(_OWN_FLUSH), *volumes]
        cues = tuple((random.uniform(1, STRETCH_S), event) for event in events)
        return replace(stage, acoustics=acoustics, cues=cues)


@dataclass(frozen=True)
class DeviceEcho:
    """A real device's recording of its own loudspeaker. The loop is open: the echo cannot follow a duck."""

    microphone: Clip

    @property
    def id(self) -> str:
        return f"device echo {self.microphone.name}"

    def run(self, rig: Rig) -> Record:
        file = self.microphone.file
        played = _Playing(read_audio(file.with_name(file.name.replace("-mic.", "-far."))))
        # The reply takes a moment to start, and the echo must not come before it.
        sounds = np.concatenate(
            [silence(RATE // 8 + RATE * rig.settings.audio.buffer_ms // 1000), read_audio(file)]
        )
        room = Acoustics(SILENCE_DB, reference="software", noise_db=SILENCE_DB)
        stage = Stage(
            len(played.audio) / RATE, room, sounds, "Recording.", CONDITIONS["normal"].user_db, volume=100
        )
        costs = replace(rig.costs, fixed_s={**rig.costs.fixed_s, "synthesis": 0.0})
        result = Replayer(rig.settings, replace(rig.engines, voice=played)).run(stage, costs)
        return _count(rig, self.id, result) | {"part": "device echo"}


@dataclass(frozen=True, eq=False)
class _Playing(Voice):
    audio: Samples

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        return Speech(self.audio, RATE, (Word(text, 0, len(self.audio) / RATE),))


def _count(rig: Rig, name: str, result: Result) -> Record:
    notes = result.notes
    stops = [note.t for note in notes if note.type == "stopped" and note.fields["reason"] != _OWN_FLUSH]
    ducks = [note.t for note in notes if note.type == "ducked"]
    seconds = len(result.speaker) / RATE
    ends = [note.t for note in notes if note.type in ("restored", "stopped", "talked_over")] + [np.inf]
    if stops or ducks:
        rig.keep_failure(name, result)
    return {
        "outcome": "false stop" if stops else "right",
        "seconds": seconds,
        "stops": stops,
        "ducks": ducks,
        "ducked_s": sum(
            min(seconds, next(end for end in ends if end >= at)) - at for at in ducks if at < seconds
        ),
    }
