"""`results.py ENGINE SPEECH.npy` prints what one engine makes of the speech, on whichever machine runs it."""

import json
import platform
import sys

import numpy as np

import heedful  # noqa: F401  (prepares the environment that onnxruntime reads)
from heedful.audio.samples import BLOCK, RATE, level_db, silence
from heedful.config.settings import Settings
from heedful.models.catalogue import locate

SETTINGS = Settings()


def blocks(audio):
    return audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK)


def wake_word(speech, engine):
    from heedful.config.hearing import WakeSettings
    from heedful.hearing.wake_word import load_wake_word

    ear = load_wake_word(WakeSettings(engine=engine))
    return [number for number, block in enumerate(blocks(speech)) if ear.hear(block)]


def silero(speech):
    from heedful.hearing.voice_activity import VoiceActivity

    return list(map(VoiceActivity(SETTINGS.models).hear, blocks(speech)))


def moonshine(speech):
    from heedful.hearing.moonshine import Moonshine

    return Moonshine(locate("moonshine-tiny-en", SETTINGS.models)).transcribe(None, speech, True)


def sound_judge(speech):
    from dataclasses import astuple

    from heedful.hearing.moonshine import Encoder
    from heedful.hearing.sound_judge import SoundJudge

    judge = SoundJudge(Encoder(locate("moonshine-tiny-en", SETTINGS.models)))
    return astuple(judge(speech[RATE : 2 * RATE]))


def voiceprint(speech):
    from heedful.hearing.voiceprint import RESEMBLYZER, VoiceEncoder

    return VoiceEncoder(locate(RESEMBLYZER, SETTINGS.models))(speech).vector.tolist()


def vosk(speech):
    from heedful.hearing.vosk import Vosk

    return Vosk(locate("vosk-ko-test", SETTINGS.models)).transcribe("request", speech, True)


def piper(_):
    from heedful.speaking.piper_voice import load_voice

    said = load_voice(SETTINGS, steady=True).speak("It is 7:30.")
    return {"ends": [word.end for word in said.words], "level_db": level_db(said.audio)}


def echo(speech, canceller):
    """The speech is played twice, and the second time a user talks over it."""
    from heedful.audio.acoustics import convolve, distort, synthetic_room
    from heedful.audio.card import Captured
    from heedful.audio.echo.front_end import FrontEnd
    from heedful.config.echo import EchoSettings

    played, user = np.tile(speech * 4, 2), np.concatenate([silence(len(speech)), speech[::-1]])
    heard = convolve(distort(played, 1.5), synthetic_room(1))[: len(played)] / 4 + user
    heard += np.random.default_rng(0).normal(0, 0.001, len(heard)).astype(np.float32)
    front_end = FrontEnd(EchoSettings(canceller))
    pairs = zip(blocks(heard), blocks(played), strict=True)
    cleaned = [front_end.process(Captured(0, *pair), "loopback") for pair in pairs]
    linear, alone = np.concatenate([block.linear for block in cleaned]), slice(2 * RATE, len(speech))
    return {
        "removed_db": level_db(heard[alone]) - level_db(linear[alone]),
        "near_voice": [block.near_voice or 0 for block in cleaned],
    }


def playback(speech):
    """The rate converter in C, and the PortAudio functions that the card calls by name."""
    from heedful.audio.alsa.converter import Converter
    from heedful.audio.alsa.portaudio import _LIBRARY

    assert _LIBRARY.Pa_OpenStream and _LIBRARY.PaAlsa_SetNumPeriods
    return Converter(48_000).convert(speech)[::50].tolist()


if __name__ == "__main__":
    name, *options = sys.argv[1].split(":")
    result = globals()[name](np.load(sys.argv[2]), *options)
    print(json.dumps({"machine": platform.machine(), "result": result}, default=float))
