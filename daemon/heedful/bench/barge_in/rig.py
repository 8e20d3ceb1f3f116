"""The loaded daemon that trials run on, and what its models are charged."""

import tomllib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from heedful.bench.barge_in.corpus import Corpus
from heedful.bench.barge_in.recorded_voice import RecordedVoice
from heedful.bench.barge_in.transcripts import HeldToVoskTiming
from heedful.bench.replay import Replayer, Result, Run, Stage
from heedful.config.places import xdg_home
from heedful.config.settings import Settings
from heedful.errors import HeedfulError
from heedful.service.engines import load_engines
from heedful.service.jobs import Lane
from heedful.service.scheduler import STEADY, Costs
from heedful.speaking.sentences import SentenceStream
from heedful.speaking.speech import Speech

_STEADY_SYNTHESIS_FACTOR = 0.11


@dataclass(frozen=True)
class Variant:
    """What a trial's outcome depends on, beside the corpus and the settings."""

    seed: int = 0
    cpu_factor: float = 1.0
    steady: bool = False
    vosk_timing: bool = False
    baselines: bool = True
    replies: int | None = None  # use only so many, which saves synthesis in a very small run


def harmless(settings: Settings) -> Settings:
    """Only hearing and speaking: a recording's "turn on the light" must reach no skill or server."""
    kept = ("language", "audio", "echo", "wake", "hearing", "conversation", "voice", "models")
    return Settings(**{name: getattr(settings, name) for name in kept})


def replies_in(language: str) -> dict[str, list[str]]:
    texts = tomllib.loads(Path(__file__).with_name("replies.toml").read_text(encoding="utf-8"))
    if language not in texts:
        raise HeedfulError(f"the benchmark has replies only in {', '.join(texts)}; set `language` to one")
    return dict(texts[language])


class Rig:
    def __init__(
        self, settings: Settings, corpus: Corpus, variant: Variant, keep: Path | None = None
    ) -> None:
        self.settings = settings
        self.corpus = corpus
        self.variant = variant
        self._keep = keep
        replies = replies_in(settings.language)
        self.everyday = replies["everyday"][: variant.replies]
        self.tempting = [text.format(wake=settings.wake.word) for text in replies["tempting"]]

        # The scheduler reads a lane's cost after running its job, so the stand-ins can name their own.
        fixed = variant.steady or variant.vosk_timing
        self._usual_s: dict[Lane, float] = (
            dict(STEADY.fixed_s) if fixed else {"reply": STEADY.fixed_s["reply"]}
        )
        self._charged_s = dict(self._usual_s)
        self.costs = Costs(variant.cpu_factor, self._charged_s)
        engines = load_engines(settings, steady=True)
        self.voice = RecordedVoice(engines.voice, xdg_home("CACHE", ".cache") / "speech", self._charge_speech)
        self.engines = replace(engines, voice=self.voice)
        if variant.vosk_timing:
            held = HeldToVoskTiming(engines.recogniser, settings.language, self._charge_words)
            self.engines = replace(self.engines, recogniser=held)
        self.replayer = Replayer(settings, self.engines)

    def random(self, key: str) -> Random:
        return Random(zlib.crc32(f"{self.variant.seed} {key}".encode()))

    def run(self, stage: Stage, watch: Callable[[Run], bool]) -> Result:
        self.voice.given.clear()

        def after_block(run: Run) -> bool:
            self.reset_costs()
            return watch(run)

        self.reset_costs()
        return self.replayer.run(stage, self.costs, after_block)

    def reset_costs(self) -> None:
        self._charged_s.update(self._usual_s)

    def pieces(self, reply: str) -> list[str]:
        sentences = SentenceStream(self.settings.language)
        return [*sentences.feed(reply), *sentences.finish()]

    def first_sound_s(self, reply: str) -> float:
        """About when a scene's reply begins."""
        synthesis_s = self._synthesis_s(*self.voice.recording(self.pieces(reply)[0]))
        return synthesis_s * self.variant.cpu_factor + self.settings.audio.buffer_ms / 1000 + 0.04

    def keep_failure(self, name: str, result: Result) -> None:
        if self._keep:
            result.save(self._keep / "".join(mark if mark.isalnum() else "-" for mark in name))

    def _synthesis_s(self, speech: Speech, cpu_s: float) -> float:
        return _STEADY_SYNTHESIS_FACTOR * speech.duration_s if self.variant.steady else cpu_s

    def _charge_speech(self, speech: Speech, cpu_s: float) -> None:
        self._charged_s["synthesis"] = self._synthesis_s(speech, cpu_s)

    def _charge_words(self, cpu_s: float) -> None:
        self._charged_s["recogniser"] = self._usual_s["recogniser"] + cpu_s  # the sound judge runs beside it
