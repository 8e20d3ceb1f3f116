"""Trials in which the daemon knows the voice that called it, and somebody else talks as loud."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, Samples
from heedful.bench.barge_in.conditions import CONDITIONS, Condition
from heedful.bench.barge_in.corpus import Clip, Corpus
from heedful.bench.barge_in.rig import Rig
from heedful.bench.barge_in.trials import GRACE_S, Record, outcome
from heedful.bench.replay import Caller, Run, Stage
from heedful.bench.scene import at_level, lay

ROOMS = {
    "quiet room": CONDITIONS["normal"],
    "loud tv": replace(CONDITIONS["tv"], background_db=CONDITIONS["tv"].user_db),
}
_CALL_S = 1.5
_EARLIER_S = 8.0
_LONGEST_S = 4.0
_SHORT_REPLY = "It is ten past two."


def has_call(clip: Clip) -> bool:
    """The end of a long request stands in for the wake word and the words after it."""
    return clip.offset_s is not None and clip.offset_s - clip.onset_s >= 2 * _CALL_S


def callers_in(corpus: Corpus) -> list[Clip]:
    return [clip for clip in corpus.of_kind("request") if has_call(clip)]


def _speech(clip: Clip) -> Samples:
    return read_audio(clip.file)[
        round(clip.onset_s * RATE) : round(clip.offset_s * RATE) if clip.offset_s else None
    ]


def called_in(
    room: Condition, clip: Clip, duration_s: float, corpus: Corpus, random: Random
) -> tuple[Caller, Samples]:
    """The call with the room's talk under it and before it, and the same talk as it goes on."""
    talk = room.backdrop(_EARLIER_S + _CALL_S + duration_s, corpus, random)
    earlier, under, later = np.split(talk, [round(_EARLIER_S * RATE), round((_EARLIER_S + _CALL_S) * RATE)])
    call = at_level(_speech(clip)[-len(under) :], room.user_db) + under
    return Caller(call, earlier if room.background else None), later


@dataclass(frozen=True)
class KnownRequest:
    """The caller interrupts, with the part of their clip that the call left. A command is anybody's."""

    clip: Clip
    room: str

    @property
    def id(self) -> str:
        return f"known {self.room} {self.clip.name}"

    def run(self, rig: Rig) -> Record:
        room, random = ROOMS[self.room], rig.random(self.clip.name)
        user, request = self.clip, _speech(self.clip)
        if self.clip.kind == "request":
            request = request[: -round(_CALL_S * RATE)][: round(_LONGEST_S * RATE)]
        else:
            user = random.choice(callers_in(rig.corpus))
        reply = " ".join(random.choices(rig.everyday, k=2))
        onset = rig.first_sound_s(reply) + random.uniform(1, 3)
        offset = onset + len(request) / RATE
        duration_s, acoustics = offset + GRACE_S + 0.1, room.acoustics(rig.corpus, random)
        caller, sounds = called_in(room, user, duration_s, rig.corpus, random)
        lay(sounds, at_level(request, room.user_db), onset)
        stage = Stage(
            duration_s, acoustics, sounds, reply, room.user_db, random.randrange(2**32), caller=caller
        )
        result = rig.run(stage, lambda run: any(note.type == "stopped" for note in run.notes))
        stopped_at = next((note.t for note in result.notes if note.type == "stopped"), None)
        if (found := outcome("request", stopped_at, onset, offset)) != "right":
            rig.keep_failure(self.id, result)
        return {
            "part": "known voice",
            "condition": self.room,
            "kind": self.clip.kind,
            "clip": self.clip.name,
            "outcome": found,
            "onset": onset,
            "stopped_at": stopped_at,
        }


@dataclass(frozen=True)
class Overheard:
    """Another person speaks in the seconds after a reply, when no wake word is needed."""

    clip: Clip

    @property
    def id(self) -> str:
        return f"overheard {self.clip.name}"

    def run(self, rig: Rig) -> Record:
        room, random = ROOMS["quiet room"], rig.random(self.id)
        callers = [clip for clip in callers_in(rig.corpus) if _differ(clip, self.clip)]
        speech = _speech(self.clip)[: round(2 * _LONGEST_S * RATE)]
        onset = rig.first_sound_s(_SHORT_REPLY) + rig.voice.recording(_SHORT_REPLY)[0].duration_s + 0.5
        offset = onset + len(speech) / RATE
        caller, sounds = called_in(room, random.choice(callers), offset + 2.5, rig.corpus, random)
        lay(sounds, at_level(speech, room.user_db), onset)
        acoustics = room.acoustics(rig.corpus, random)
        stage = Stage(offset + 2.5, acoustics, sounds, _SHORT_REPLY, room.user_db, caller=caller)

        def over(run: Run) -> bool:
            state = run.speaker.state
            return run.card.now() > offset + 0.3 and not state.utterance and state.phase != "thinking"

        result = rig.run(stage, over)
        answered = [turn["text"] for turn in result.history if turn["role"] == "user"]
        if answered:
            rig.keep_failure(self.id, result)
        return {
            "part": "overheard",
            "clip": self.clip.name,
            "outcome": "answered" if answered else "right",
            "answered": answered,
        }


def can_be_overheard(corpus: Corpus, clip: Clip) -> bool:
    return any(_differ(other, clip) for other in callers_in(corpus))


def _differ(one: Clip, other: Clip) -> bool:
    """Surely two people: clips with no speaker's name may all be one."""
    return one.speaker.lower() != other.speaker.lower()
