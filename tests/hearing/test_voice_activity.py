import numpy as np
import pytest

from heedful.audio.samples import BLOCK, RATE, silence
from heedful.config.settings import Settings
from heedful.hearing import voice_activity
from training.echo.voices import espeak


@pytest.mark.parametrize("zeros", [37, 44, 300])
def test_putting_off_zeros_changes_no_answer_about_what_follows(zeros, monkeypatch):
    speech = espeak("wait, stop that", "en-us+m1")
    speech = np.resize(speech[np.argmax(np.abs(speech) > 0.01) :], RATE // BLOCK * BLOCK)
    blocks = np.concatenate([speech, silence(zeros * BLOCK), speech]).reshape(-1, BLOCK)

    def answers():
        activity = voice_activity.VoiceActivity(Settings().models)
        return np.array([activity.hear(block) for block in blocks])

    put_off = answers()
    monkeypatch.setattr(voice_activity, "_ZEROS", b"")
    prompt = answers()
    sounding = blocks.any(axis=1)
    assert prompt.max() > 0.9
    assert np.array_equal(put_off[sounding], prompt[sounding])
    assert np.array_equal(put_off > 0.3, prompt > 0.3)
