"""A user speaks over a reply: how soon that is noticed, and how much of it is understood."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from heedful.audio.acoustics import convolve, with_direct_sound
from heedful.audio.room import Acoustics
from heedful.audio.samples import BLOCK, RATE, Samples, active_level_db, gain, level_db, silence
from heedful.bench.barge_in.transcripts import word_errors
from heedful.bench.scene import lay
from heedful.config.settings import Settings
from heedful.hearing.moonshine import Moonshine
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.wake_word import Porcupine
from heedful.models.catalogue import locate
from training.echo.listening import Heard, capture, clean, talk
from training.echo.material import Clip, Material
from training.echo.sounds import pick

CONDITIONS = ("normal", "loud", "noisy", "far")
_DUCK_AFTER = RATE // 10
_MARGIN = RATE // 5


@dataclass(frozen=True, eq=False)
class Trial:
    heard: Heard
    user: Samples  # alone at the microphone
    onset: int
    offset: int

    def utterance(self, signal: Samples) -> Samples:
        return signal[self.onset - _MARGIN : self.offset + _MARGIN]


def trials(
    material: Material, settings: Settings, clips: list[Clip], condition: str, *, duck: bool = True
) -> Iterator[Trial]:
    """Each from a cold start; one in four begins in the reply's first second."""
    rooms = [clip.audio for clip in material.of_kind("rir")]
    for seed, clip in enumerate(clips):
        random = np.random.default_rng(seed)
        onset = clip.onset + int((random.uniform(0.2, 0.9) if seed % 4 == 0 else random.uniform(1, 4)) * RATE)
        offset = onset - clip.onset + clip.offset
        user = silence(offset + RATE // 2)
        acoustics = Acoustics(
            -16 if condition == "loud" else -26, with_direct_sound(pick(random, rooms), -10)
        )
        reply = talk(random, material.replies[0], len(user))
        speech = (
            convolve(clip.audio, with_direct_sound(pick(random, rooms), 0))
            if condition == "far"
            else clip.audio
        )
        lay(
            user,
            speech * gain((-32 if condition == "far" else -26) - active_level_db(speech)),
            (onset - clip.onset) / RATE,
        )
        sounds = user
        if condition == "noisy":
            noise = pick(random, material.of_kind("noise")).audio
            noise = np.resize(np.roll(noise, random.integers(len(noise))), len(user))
            sounds = user + noise * gain(-36 - level_db(noise))
        volume = np.ones(len(user), np.float32)
        volume[onset + _DUCK_AFTER :] = gain(-15 * duck)
        heard = clean(settings.echo, capture(acoustics, reply, volume, sounds, seed), "loopback")
        yield Trial(heard, user, onset, offset)


def notice(material: Material, settings: Settings, count: int = 40) -> None:
    """With no duck, so that a late alarm gets no help from one."""
    activity = VoiceActivity(settings.models)
    stops = [clip for clip in material.of_kind("command") if clip.text == "stop"][:count]
    requests = [
        Clip(c.kind, c.text, c.audio[: c.onset + RATE], c.onset, c.onset + RATE)
        for c in _requests(material, count)
    ]
    print(
        "| condition | clips | median | 90th percentile | first second, median "
        "| missed | early | Silero misses | level |"
    )
    for condition in CONDITIONS:
        for name, clips in (("stop", stops), ("request", requests)):
            delays, levels, early, unseen = [], [], 0, 0
            for trial in trials(material, settings, clips, condition, duck=False):
                alarms = trial.heard.alarms()
                early += bool((alarms < trial.onset - _MARGIN // 2).any())
                timely = alarms[(alarms > trial.onset) & (alarms < trial.offset + _MARGIN)]
                delays.append((timely[0] - trial.onset) * 1000 / RATE if len(timely) else np.inf)
                activity.reset()
                speech = [activity.hear(block) for block in trial.heard.gated.reshape(-1, BLOCK)]
                unseen += max(speech[trial.onset // BLOCK :]) < 0.5
                levels.append(
                    level_db(trial.utterance(trial.heard.gated)) - level_db(trial.utterance(trial.user))
                )
            median, late = np.percentile(delays, [50, 90], method="nearest")
            print(
                f"| {condition} | {len(clips)} {name} | {median:.0f} ms | {late:.0f} ms "
                f"| {np.median(delays[::4]):.0f} ms | {np.isinf(delays).sum()} | {early} | {unseen} "
                f"| {np.median(levels):+.1f} dB |"
            )


def understand(material: Material, settings: Settings, count: int = 32) -> None:
    """Word error against the recogniser's own transcript of the user alone."""
    recogniser = Moonshine(locate("moonshine-tiny-en", settings.models))
    print("| condition | linear | gated |")
    for condition in CONDITIONS:
        errors = []
        for trial in trials(material, settings, _requests(material, count), condition):
            signals = trial.user, trial.heard.linear, trial.heard.gated
            alone, *texts = (recogniser.transcribe(None, trial.utterance(s), True) for s in signals)
            errors.append([word_errors(alone, text, "en") for text in texts])
        print(f"| {condition} |", *(f"{wrong / words:.0%} |" for wrong, words in np.sum(errors, axis=0)))


def wake(material: Material, settings: Settings) -> None:
    porcupine = Porcupine(settings.wake)
    clips = [clip for clip in material.of_kind("wake") if clip.text == "jarvis"] * 2
    print(f"| wakes of {len(clips)} | alone | linear | gated |")
    for condition in CONDITIONS:
        wakes = np.zeros(3, int)
        for trial in trials(material, settings, clips, condition):
            for index, signal in enumerate((trial.user, trial.heard.linear, trial.heard.gated)):
                porcupine.reset()
                wakes[index] += porcupine.hear(signal)
        print(f"| {condition} |", *(f"{total} |" for total in wakes))


def _requests(material: Material, count: int) -> list[Clip]:
    requests = material.of_kind("request")
    return [requests[index] for index in np.linspace(0, len(requests) - 1, count, dtype=int)]
