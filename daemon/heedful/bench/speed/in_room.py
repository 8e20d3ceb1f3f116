"""What needs a user: measured on the whole daemon in the simulated room, with each job's real CPU time
charged to the scene's clock."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from heedful.audio.samples import BLOCK_S, RATE, Samples, silence
from heedful.bench.barge_in.rig import replies_in
from heedful.bench.replay import Replayer, Result, Run, Stage
from heedful.bench.scene import at_level
from heedful.bench.speed.figure import Figure
from heedful.bench.speed.requests import USER_DB, Said, say
from heedful.config.settings import Settings
from heedful.models.catalogue import SCENE_VOICE
from heedful.service.engines import load_engines
from heedful.speaking.phrases import Remembering
from heedful.speaking.piper_voice import load_voice

T = TypeVar("T")

HESITATION_S = 0.6
_PLAIN_SILENCE_S = 0.7
_LEAD_S = 0.3
_PATIENCE_S = 10.0
_KEPT_AFTER_S = 1.0  # a phrase enters the cache only once all of it has been made
_INTERRUPTS_AT_S = 1.5


class RoomBench:
    def __init__(self, settings: Settings, requests: Sequence[str]) -> None:
        self._settings = settings
        self._engines = load_engines(replace(settings, voice=replace(settings.voice, cache_s=0)))
        self._replayer = Replayer(settings, self._engines)
        user = load_voice(settings, SCENE_VOICE, steady=True)
        self._calls = [say(user, request, settings.wake.word) for request in _progress(requests, "user")]
        self.recogniser = self._engines.recogniser.name

    def answering(self) -> Iterator[Figure]:
        """Each request is made again, so that it finds its answer in the phrase cache."""
        fresh, cached, plain = [], [], []
        for said in _progress(self._calls, "answering"):
            self._use_empty_cache()
            result = self._ask(said)
            fresh.append(_wait_s(result, said))
            self._ask(said, playing_s=_KEPT_AFTER_S)
            cached.append(_wait_s(self._ask(said), said))
            plain.append(self._plain_pipeline_s(said, result))
        yield Figure(
            "end of a request to the first word, median, no phrase cache", 1000 * median(fresh), "ms"
        )
        yield Figure("... with the answer in the phrase cache", 1000 * median(cached), "ms")
        yield Figure("... by a plain pipeline", 1000 * median(plain), "ms")
        yield Figure(
            "... no phrase cache, against the plain pipeline", median(fresh) / median(plain), "times"
        )
        yield Figure("requests with no answer", fresh.count(math.inf), f"of {len(fresh)}")

    def hesitating(self) -> Iterator[Figure]:
        ended = spoke = 0
        for said in _progress([said.hesitating(HESITATION_S) for said in self._calls], "hesitating"):
            self._use_empty_cache()
            early = {note.type for note in self._ask(said).notes if note.t < _LEAD_S + said.duration_s}
            ended += "request" in early
            spoke += "reply_started" in early
        total = f"of {len(self._calls)}"
        yield Figure(f"turns ended at a pause of {HESITATION_S} s in mid-sentence", ended, total)
        yield Figure("... and answered aloud before the user had finished", spoke, total)

    def judging(self, clips: Sequence[Samples]) -> Iterator[Figure]:
        self._use_empty_cache()
        meter = _JudgingMeter()
        reply = replies_in("en")["everyday"][0]
        for clip in _progress(clips, "judging"):
            sounds = np.concatenate([silence(round(_INTERRUPTS_AT_S * RATE)), at_level(clip, USER_DB)])
            stage = Stage(len(sounds) / RATE + 0.5, sounds=sounds, reply=reply, user_level_db=USER_DB)
            self._replayer.run(stage, watch=meter.watch)
        if meter.seconds:
            name = f"CPU while judging {len(clips)} interruptions, with the simulated room"
            yield Figure(name, 100 * meter.cpu_s / meter.seconds, "% of a core")

    def bare_requests(self) -> list[Samples]:
        return [said.audio[said.request_at :] for said in self._calls]

    def _use_empty_cache(self) -> None:
        voice = Remembering(self._engines.voice, self._settings.voice.cache_s)
        self._replayer.engines = replace(self._engines, voice=voice)

    def _ask(self, said: Said, playing_s: float = 0.0) -> Result:
        sounds = np.concatenate([silence(round(_LEAD_S * RATE)), said.audio])
        stage = Stage(len(sounds) / RATE + _PATIENCE_S, sounds=sounds)

        def played(run: Run) -> bool:
            began = next((note.t for note in run.notes if note.type == "reply_started"), None)
            return began is not None and (not playing_s or run.speaker.state.t >= began + playing_s)

        return self._replayer.run(stage, watch=played)

    def _plain_pipeline_s(self, said: Said, result: Result) -> float:
        """Wait out a fixed silence, recognise, then synthesise the whole reply."""
        replies = (
            turn for turn in (note.fields.get("text") for note in result.notes) if isinstance(turn, dict)
        )
        reply = " ".join(next(replies, {}).values())
        began = time.thread_time()
        self._engines.recogniser.transcribe(None, said.audio, final=True)
        self._engines.voice.speak(reply)
        return _PLAIN_SILENCE_S + time.thread_time() - began


def _wait_s(result: Result, said: Said) -> float:
    wait_s = (
        next((n.t for n in result.notes if n.type == "reply_started"), math.inf) - _LEAD_S - said.duration_s
    )
    return wait_s if wait_s > 0 else math.inf


class _JudgingMeter:
    """All the CPU time but synthesis, in the blocks from a sound's start until its verdict."""

    def __init__(self) -> None:
        self.cpu_s = self.seconds = 0.0
        self._used_s = 0.0
        self._judging = False

    def watch(self, run: Run) -> bool:
        used_s = time.thread_time() - run.scheduler.cpu_s["synthesis"]
        if self._judging and run.card.now() > BLOCK_S:
            self.cpu_s += used_s - self._used_s
            self.seconds += BLOCK_S
        state = run.speaker.state
        self._used_s, self._judging = used_s, state.utterance is not None and state.utterance.judged
        return state.reply is None


def _progress(items: Sequence[T], what: str) -> Iterable[T]:
    bar: Iterable[T] = tqdm(items, what, leave=False, disable=None)
    return bar
