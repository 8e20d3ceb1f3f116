"""Random scenes for training: a device that talks, a room, and someone who talks over it."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from heedful.audio.acoustics import convolve, distort
from heedful.audio.card import Reference
from heedful.audio.samples import BLOCK, RATE, Samples, active_level_db, gain, resample, silence
from heedful.bench.scene import lay
from training.echo import sounds
from training.echo.material import SPEECH_KINDS, Material
from training.echo.sounds import coloured, log_uniform, pick, sped, wander
from training.echo.voices import espeak_speech


@dataclass(frozen=True, eq=False)
class Scene:
    microphone: Samples
    played: Samples
    reference: Reference
    realigned: set[int]  # blocks
    user: Samples  # at the microphone
    user_dry: Samples  # without the room, every utterance at 0 dBFS


class SceneMaker:
    def __init__(self, material: Material) -> None:
        speech = material.of_kind(*SPEECH_KINDS)
        trimmed = [(clip.kind, clip.audio[max(0, clip.onset - 160) : clip.offset + 480]) for clip in speech]
        long = [audio for kind, audio in trimmed if kind in ("request", "babble")]
        words = [audio for kind, audio in trimmed if kind not in ("request", "babble")]
        reading = [audio for kind, audio in trimmed if kind == "babble"]
        espeak = espeak_speech()
        first, second = material.replies
        # Each voice is heard at both ends, so that only the reference can tell them apart.
        self._device_voices = [first] * 5 + [second] * 3 + [long, reading, espeak]
        self._user_voices = [words] * 8 + [long] * 5 + [reading] * 2 + [first, second, second, espeak]
        self._hisses = [piece for audio in words * 4 + long + second for piece in _from_each_hiss(audio)]
        self._rooms = [clip.audio for clip in material.of_kind("rir")]
        self._noises = [clip.audio for clip in material.of_kind("noise")]

    def make(self, random: Generator, count: int, *, hissing: bool) -> Scene:
        """With `hissing`, half the utterances open on a fricative, which is the hardest onset to notice."""
        voices = self._user_voices + [self._hisses] * len(self._user_voices) * hissing
        user_db = random.uniform(-36, -20)
        user, user_dry, turns = self._user(random, voices, count, user_db)
        speech = self._speech(random, count)
        played = speech * _volume(random, count, turns)
        reference: Reference = pick(random, ["loopback"] * 9 + ["software"] * 6 + ["none"])
        echo = self._echo(random, played, user_db + random.triangular(-16, 6, 20))
        if reference == "none":  # what a board's own canceller leaves
            echo *= gain(random.uniform(-35, -15)) * 10 ** (0.3 * wander(random, count, 8))
        realigned: set[int] = set()
        if reference != "loopback":
            echo, played, realigned = _on_two_clocks(random, echo, played)
        microphone = echo + user + self._noise(random, count, user_db)
        return Scene(microphone.clip(-1, 1), played, reference, realigned, user, user_dry)

    def _user(
        self, random: Generator, voices: list[list[Samples]], count: int, level: float
    ) -> tuple[Samples, Samples, list[range]]:
        track, dry, turns = silence(count), silence(count), []
        at = int(random.uniform(0, 3.5) * RATE) if random.random() < 0.85 else count
        while at < count:
            audio = pick(random, pick(random, voices))
            if len(audio) > 6 * RATE:
                audio = audio[random.integers(len(audio) - 3 * RATE) :]
            audio = audio[: int(random.uniform(0.7, 2.5) * RATE)]
            audio = coloured(random, sped(random, audio, 1.2), 3, random.uniform(-8, 8))
            ends = np.arange(len(audio), dtype=np.float32)
            audio *= np.minimum(1, np.minimum(ends / 160, ends[::-1] / 480)) * gain(-active_level_db(audio))
            lay(dry, audio, at / RATE)
            lay(track, audio * gain(level + random.uniform(-6, 4)), at / RATE)
            turns.append(range(at, at + len(audio)))
            at += len(audio) + int(log_uniform(random, 0.5, 5) * RATE)
        if random.random() < 0.55:
            track = convolve(track, sounds.room(random, self._rooms, random.uniform(-15, 5)))[:count]
        return track, dry, turns

    def _speech(self, random: Generator, count: int) -> Samples:
        track, voice = silence(count), pick(random, self._device_voices)
        at = int(random.uniform(0, 0.6) * RATE) * (random.random() < 0.6)
        chime, ringing = random.random() < 0.25, random.random() < 0.04
        while at < count:
            if chime or ringing:
                length = random.uniform(1, 4) if ringing else random.uniform(0.12, 0.4)
                audio = sounds.tune(random, int(length * RATE)) * random.uniform(0.1, 0.7)
            else:
                audio = pick(random, voice)[: 8 * RATE]
                audio = coloured(random, sped(random, audio, 1.25), 2) if random.random() < 0.6 else audio
                audio = audio / np.abs(audio).max()
            lay(track, audio, at / RATE)
            rests = random.random() < (0.6 if chime else 0.1)
            at += len(audio) + int((random.uniform(1, 2.5) if rests else random.uniform(0, 0.4)) * RATE)
            chime, ringing = random.random() < 0.06, ringing and random.random() < 0.7
        return track

    def _echo(self, random: Generator, played: Samples, level: float) -> Samples:
        count = len(played)
        reverb_db = random.uniform(-16, 2) if random.random() < 0.65 else None
        sound = _loudspeaker(random, played)
        echo = convolve(sound, sounds.room(random, self._rooms, reverb_db))[:count]
        if (upset := random.random()) < 0.25:
            other = convolve(sound, sounds.room(random, self._rooms, None))[:count]
            later = np.arange(count) > random.integers(count)
            if upset < 0.12:  # people move about
                echo += (
                    other
                    * wander(random, count, log_uniform(random, 0.3, 3))
                    * gain(random.uniform(-32, -14))
                )
            elif upset < 0.19:  # the device is moved
                echo += later * (other - echo) * np.float32(random.uniform(0.15, 0.8))
            else:  # a volume knob behind the reference
                echo *= np.where(later, gain(random.uniform(-10, 10)), 1)
        longest = pick(random, [0.005] * 4 + [0.06] * 14 + [0.3] * 11 + [0.9])
        echo = np.concatenate([silence(int(random.uniform(0, longest) * RATE)), echo])[:count]
        return echo * gain(min(level, -10) - active_level_db(echo))

    def _noise(self, random: Generator, count: int, user_db: float) -> Samples:
        noise = random.standard_normal(count, np.float32) * gain(random.uniform(-76, -54))
        if random.random() < 0.45:
            household = sounds.household_noise(random, self._noises, count)
            if random.random() < 0.15:  # switched on
                household *= np.clip((np.arange(count) - random.integers(count)) / (0.3 * RATE), 0, 1)
            noise += household * gain(user_db - random.triangular(4, 8, 32))
        if random.random() < 0.3:
            knocks = silence(count)
            for at in random.integers(count, size=random.integers(1, 2 + count // RATE)):
                lay(knocks, sounds.knock(random) * gain(user_db + random.uniform(-12, 16)), at / RATE)
            noise += convolve(knocks, sounds.room(random, self._rooms, random.uniform(-15, 5)))[:count]
        return noise


def _from_each_hiss(audio: Samples) -> list[Samples]:
    """Pieces that begin where an "s", "sh" or "f" does, and go on to a vowel."""
    blocks = audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK)
    powers = (blocks**2).mean(axis=1)
    typical = gain(active_level_db(audio)) ** 2
    hiss = ((np.diff(blocks) ** 2).mean(axis=1) > powers) & (powers > typical / 500)
    return [
        audio[max(0, at * BLOCK - 160) :][: RATE * 3 // 4]
        for at in range(len(hiss) - 16)
        if hiss[at : at + 4].all()
        and not hiss[max(0, at - 3) : at].any()
        and powers[at + 4 : at + 20].max() > typical
    ]


def _volume(random: Generator, count: int, turns: list[range]) -> Samples:
    """Ducks and stops follow the user, but happen without one too, so that they prove nothing."""
    volume = np.full(count, gain(-max(0, random.uniform(-14, 18))), np.float32)
    if random.random() < 0.2:
        volume[random.integers(count) :] = gain(random.uniform(-18, 0))
    unprompted = [
        range(at, at + int(random.uniform(0.1, 1.5) * RATE))
        for at in random.integers(count, size=count // (7 * RATE))
    ]
    for turn in turns + unprompted:
        if random.random() < 0.6:
            end = turn.stop + int(random.uniform(0.1, 0.5) * RATE)
            volume[turn.start + int(random.uniform(0.09, 0.35) * RATE) : end] *= gain(random.uniform(-20, -9))
            if random.random() < 0.25:
                volume[turn.start + int(random.uniform(0.3, 0.8) * RATE) : end + random.integers(RATE)] = 0
    return np.convolve(volume, np.full(64, 1 / 64, np.float32), "same")


def _loudspeaker(random: Generator, played: Samples) -> Samples:
    kind = random.random()
    if kind < 0.62:
        return distort(played, max(0, random.uniform(-0.5, 3.5)))
    if kind < 0.7:
        limit = random.uniform(0.3, 0.9)
        sound = played.clip(-limit, limit * random.uniform(0.7, 1.3))
    elif kind < 0.86:  # distortion with a memory, which no curve can follow
        excursion = coloured(random, played, 4, -15)
        excursion /= np.abs(excursion).max() + 1e-6
        sound = distort(played, random.uniform(0, 2)) * (1 + random.uniform(-0.6, 0.6) * excursion)
        sound += (
            log_uniform(random, 0.005, 0.1) * excursion**2 * random.standard_normal(len(played), np.float32)
        )
    else:  # an amplifier's limiter
        window = np.exp(-np.arange(3200, dtype=np.float32) / (log_uniform(random, 0.005, 0.06) * RATE))
        envelope = np.abs(convolve(np.abs(played), window / window.sum())[: len(played)])
        sound = distort(played, random.uniform(0, 2)) / (1 + envelope * log_uniform(random, 1, 12))
    return coloured(random, sound, 5, random.uniform(-5, 15))


def _on_two_clocks(random: Generator, echo: Samples, played: Samples) -> tuple[Samples, Samples, set[int]]:
    count, lead = len(echo), 200
    drift = random.normal(0, 110e-6) * (random.random() < 0.8)
    echo = np.concatenate([silence(lead), resample(echo, RATE, RATE * (1 + drift)), silence(lead)])[:count]
    source, copy, realigned = np.pad(played, lead), played.copy(), set()
    for block in np.sort(random.integers(count // BLOCK, size=random.poisson(count / RATE / 12))):
        start = lead + random.integers(-60, 60)
        copy[block * BLOCK :] = source[start : start + count][block * BLOCK :]
        if random.random() < 0.9:
            realigned.add(int(block))
    return echo, copy, realigned
