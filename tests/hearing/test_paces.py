import numpy as np

from heedful.audio.samples import BLOCK, RATE, silence
from heedful.hearing.paces import AtThreePaces


class PitchListener:
    """Wakes for a tone within 6 % of 1 kHz, as an engine knows voices only within a range."""

    name = "pitch"

    def __init__(self, sensitivity):
        self.reset()

    def reset(self):
        self._heard = silence(RATE // 4)

    def hear(self, audio, opening=True):
        self._heard = np.concatenate([self._heard, audio])[-RATE // 4 :]
        spectrum = np.abs(np.fft.rfft(self._heard))
        return spectrum.max() > 500 and abs(4 * spectrum.argmax() - 1000) < 60


def wakes(hertz, opening=lambda t: True):
    tone = np.sin(2 * np.pi * hertz * np.arange(RATE // 2) / RATE).astype(np.float32) / 2
    audio, engine = np.concatenate([silence(RATE), tone, silence(RATE)]), AtThreePaces(PitchListener, 0.9)
    return sum(engine.hear(audio[at : at + BLOCK], opening(at / RATE)) for at in range(0, len(audio), BLOCK))


def test_a_voice_just_outside_the_range_wakes_it_once():
    assert [wakes(hertz) for hertz in (700, 880, 945, 1000, 1055, 1110, 1400)] == [0, 1, 1, 1, 1, 1, 0]


def test_the_second_chances_are_only_for_the_start_of_speech_however_late_that_is_noticed():
    assert wakes(880, opening=lambda t: False) == 0
    assert wakes(1000, opening=lambda t: False) == 1
    assert wakes(880, opening=lambda t: t > 1.45) == 1
