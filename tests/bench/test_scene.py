"""Scenes and their sounds as people make them."""

import numpy as np
import pytest
import soundfile
import soxr

from heedful.audio.samples import RATE, active_level_db
from heedful.bench.scene import MAX_SOUNDS, read_scene, set_stage
from heedful.conversation.exchange import MAX_TEXT_CHARS
from heedful.conversation.replying import MAX_REPLY_CHARS
from heedful.errors import ConfigError

SOUND = (0.1 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE) * np.hanning(RATE)).astype(np.float32)


def scene(tmp_path, text, encoding="utf-8"):
    (tmp_path / "scene.toml").write_bytes(f"duration_s = 2\r\n{text}".encode(encoding))
    return read_scene(tmp_path / "scene.toml")


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "channels"),
    [
        ("Voice Memo é.WAV", 44_100, "PCM_24", (1, 1)),
        ("left only.wav", 48_000, "FLOAT", (1, 0)),
        ("telephone.wav", 8_000, "ULAW", (1,)),
        ("phone.mp3", 44_100, "MPEG_LAYER_III", (1, 1)),
        ("mac.aiff", 22_050, "PCM_16", (1,)),
    ],
)
def test_a_recording_however_saved_is_the_same_sound(tmp_path, name, rate, subtype, channels):
    soundfile.write(tmp_path / name, np.outer(soxr.resample(SOUND, RATE, rate), channels), rate, subtype)
    text = f'[Sound]\r\nAt-S = 1\r\nfile = "{name}"\r\nlevel_db = -26\r\n'
    heard = set_stage(scene(tmp_path, text, "utf-16"), None).sounds[RATE:]
    assert np.corrcoef(heard, SOUND)[0, 1] > 0.99
    assert active_level_db(heard) == pytest.approx(-26, abs=0.5)


@pytest.mark.parametrize(
    "text",
    [
        f'reply = "{"a" * (MAX_REPLY_CHARS + 1)}"',
        f'[[sound]]\nsay = "{"a" * (MAX_TEXT_CHARS + 1)}"',
        '[[sound]]\nsay = "a"\n' * (MAX_SOUNDS + 1),
    ],
    ids=["reply", "say", "sounds"],
)
def test_past_a_limit_the_scene_is_refused_as_it_is_read(tmp_path, text):
    with pytest.raises(ConfigError, match="than the limit of"):
        scene(tmp_path, text)
