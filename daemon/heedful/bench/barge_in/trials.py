"""One recording, laid over one reply at a seeded moment."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from heedful.audio.card import Captured
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.files import read_audio
from heedful.audio.mixer import volume_gain
from heedful.audio.samples import BLOCK, RATE, gain, silence
from heedful.bench.barge_in.baselines import first_stops
from heedful.bench.barge_in.conditions import CONDITIONS
from heedful.bench.barge_in.corpus import SHOULD_STOP, Clip
from heedful.bench.barge_in.loudspeaker import Playout
from heedful.bench.barge_in.rig import Rig
from heedful.bench.barge_in.transcripts import word_errors
from heedful.bench.replay import Result, Run, Stage
from heedful.bench.scene import at_level, lay
from heedful.errors import HeedfulError
from heedful.hearing.ears import Ears
from heedful.hearing.tape import Tape
from heedful.speaking.readings import read_aloud

Record = dict[str, Any]

GRACE_S = 1.0
"""After a clip's end: a later stop is a miss."""
MAX_CLIP_S = 20.0
_WATCHED_S = 2.5  # after a clip's end, at the most
_SETTLED_S = 0.6
_EARLY_SHARE = 0.15


def outcome(kind: str, stopped_at: float | None, onset: float, offset: float) -> str:
    """A stop before the clip began is an error whatever the clip is."""
    if kind not in SHOULD_STOP:
        return "right" if stopped_at is None else "false stop"
    return "right" if stopped_at is not None and onset <= stopped_at <= offset + GRACE_S else "missed"


def _set_stage(rig: Rig, clip: Clip, condition_name: str, with_reply: bool) -> tuple[Stage, float, float]:
    """The stage, and when the clip's sound begins and ends on it. Only the condition differs between a
    clip's trials."""
    condition, random = CONDITIONS[condition_name], rig.random(clip.name)
    audio = read_audio(clip.file)
    length_s = min(clip.offset_s or np.inf, len(audio) / RATE) - clip.onset_s
    if not 0 < length_s <= MAX_CLIP_S:
        raise HeedfulError(
            f"{clip.file}: its sound must last up to {MAX_CLIP_S:g} s; correct onset_s and offset_s"
        )
    first = random.randrange(len(rig.everyday))
    paragraphs = (rig.everyday[(first + n) % len(rig.everyday)] for n in range(2 + int(length_s / 6)))
    reply = " ".join(paragraphs) if with_reply else ""
    # Sooner is cheaper to run, and no easier: the echo canceller starts cold.
    moment = random.uniform(0.2, 1) if random.random() < _EARLY_SHARE else random.triangular(1, 4, 1)
    onset = rig.first_sound_s(reply) + moment if reply else 1.0
    duration_s = onset + length_s + _WATCHED_S * max(1, rig.variant.cpu_factor / 2)
    seed, acoustics = random.randrange(2**32), condition.acoustics(rig.corpus, random)
    sounds = condition.backdrop(duration_s, rig.corpus, random)
    cut_s = max(0.0, clip.onset_s - onset)
    user = condition.user(audio[round(cut_s * RATE) :], rig.corpus, random)
    lay(sounds, user, max(0.0, onset - clip.onset_s))
    return Stage(duration_s, acoustics, sounds, reply, condition.user_db, seed), onset, onset + length_s


@dataclass(frozen=True)
class Interruption:
    clip: Clip
    condition: str

    @property
    def id(self) -> str:
        return f"{self.condition} {self.clip.name}"

    def run(self, rig: Rig) -> Record:
        clip = self.clip
        stage, onset, offset = _set_stage(rig, clip, self.condition, with_reply=True)
        result = rig.run(stage, _Ending(clip.kind, offset).reached)
        playout = Playout(result.speaker, rig.voice.given, volume_gain(stage.volume))
        # A stop while it waits for a slow sentence leaves no mark on the sound.
        stopped_at = playout.cut_at or next((note.t for note in result.notes if note.type == "stopped"), None)
        record: Record = {
            "part": "interruptions",
            "condition": self.condition,
            "clip": clip.name,
            "kind": clip.kind,
            "text": clip.text,
            "spontaneous": clip.spontaneous,
            "outcome": outcome(clip.kind, stopped_at, onset, offset),
            "onset": onset,
            "offset": offset,
            "yielded_at": playout.yielded_at(onset) or stopped_at,
            "stopped_at": stopped_at,
            "restored_at": playout.restored_at(onset),
            "gaps": playout.gaps_in_sentences(),
            **_history_errors(result, playout, stopped_at is not None),
        }
        if clip.kind == "request" and clip.text and record["outcome"] == "right":
            record |= _request_errors(rig, clip, result, stage, onset, offset)
        if rig.variant.baselines:
            record["baselines"] = first_stops(rig, stage, offset + GRACE_S)
        if record["outcome"] != "right" or record["heard_unplayed"]:
            rig.keep_failure(self.id, result)
        notes = (note.as_json() for note in result.notes if note.type not in ("status", "scene_ended"))
        return record | {"notes": [{key: note[key] for key in note if key != "words"} for note in notes]}


class _Ending:
    """Ends a trial as soon as its outcome is known."""

    def __init__(self, kind: str, offset: float) -> None:
        self._kind = kind
        self._offset = offset
        self._stopped_at = np.inf
        self._busy_at = 0.0

    def reached(self, run: Run) -> bool:
        now, state = run.card.now(), run.speaker.state
        if self._stopped_at == np.inf:
            self._stopped_at = next((note.t for note in run.notes if note.type == "stopped"), np.inf)
        if state.utterance:
            self._busy_at = now
        if now > self._stopped_at + 0.02:
            return self._kind != "request" or (now > self._offset and not state.utterance)
        if self._kind in SHOULD_STOP:
            return now > self._offset + GRACE_S + 0.1
        return now > max(self._offset + _SETTLED_S, self._busy_at + 0.15)


def _history_errors(result: Result, playout: Playout, stopped: bool) -> Record:
    reply = result.history[0] if result.history and result.history[0]["role"] == "assistant" else {}
    heard, talked_over = (len(read_aloud(reply.get(part, ""), "")) for part in ("text", "talked_over"))
    return {
        "heard_unplayed": max(0, heard + talked_over - playout.words_played()),
        "played_unheard": max(0, playout.words_before_last_duck() - heard) if stopped else 0,
    }


def _request_errors(
    rig: Rig, clip: Clip, result: Result, stage: Stage, onset: float, offset: float
) -> Record:
    # A request that goes on from the last one repeats its words.
    texts = [note.fields["text"] for note in result.notes if note.type == "request"]
    request = " ".join(
        text for n, text in enumerate(texts, 1) if not "".join(texts[n : n + 1]).startswith(text)
    )
    alone = stage.sounds[max(0, round((onset - 0.2) * RATE)) : round((offset + 0.2) * RATE)]
    hiss = np.random.default_rng(stage.seed).standard_normal(len(alone), np.float32)
    text_alone = rig.engines.recogniser.transcribe(None, alone + hiss * gain(stage.acoustics.noise_db), True)
    errors, words = word_errors(clip.text, request, rig.settings.language)
    errors_alone, _ = word_errors(clip.text, text_alone, rig.settings.language)
    return {
        "request": request,
        "request_alone": text_alone,
        "words": words,
        "word_errors": errors,
        "word_errors_alone": errors_alone,
    }


WAKE_CONDITIONS = {"quiet": "normal", "noisy": "noisy", "far": "far", "over a reply": "normal"}


@dataclass(frozen=True)
class Waking:
    clip: Clip
    condition: str

    @property
    def id(self) -> str:
        return f"wake {self.condition} {self.clip.name}"

    def run(self, rig: Rig) -> Record:
        over_reply = self.condition == "over a reply"
        stage, onset, offset = _set_stage(rig, self.clip, WAKE_CONDITIONS[self.condition], over_reply)

        def woke(notes: list[Any]) -> bool:
            return any(note.type == "woke" and note.t >= onset for note in notes)

        result = rig.run(replace(stage, duration_s=offset + GRACE_S), lambda run: woke(run.notes))
        if not woke(result.notes):
            rig.keep_failure(self.id, result)
        return {
            "part": "wake",
            "condition": self.condition,
            "clip": self.clip.name,
            "outcome": "right" if woke(result.notes) else "missed",
        }


@dataclass(frozen=True)
class NotWaking:
    """A clip without the wake word, straight into the ears of an idle speaker."""

    clip: Clip

    @property
    def id(self) -> str:
        return f"no wake {self.clip.name}"

    def run(self, rig: Rig) -> Record:
        audio = at_level(read_audio(self.clip.file), CONDITIONS["normal"].user_db)
        padded = np.concatenate([silence(RATE // 2), audio, silence(RATE)])
        ears = Ears(FrontEnd(rig.settings.echo), rig.engines.activity, rig.engines.wake_word, Tape())
        blocks = (
            Captured(end / RATE, padded[end - BLOCK : end], silence(BLOCK))
            for end in range(BLOCK, len(padded), BLOCK)
        )
        heard, check = [ears.hear(block, "loopback") for block in blocks], rig.engines.check_wake
        wakes = any(each.woke or (check and each.opening and check(each.opening.audio)) for each in heard)
        return {
            "part": "false wakes",
            "clip": self.clip.name,
            "outcome": "false wake" if wakes else "right",
            "seconds": len(audio) / RATE,
        }
