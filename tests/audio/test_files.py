import os

import numpy as np
import pytest
import soundfile

from heedful.audio import files
from heedful.audio.files import read_audio, write_audio
from heedful.audio.samples import RATE, level_db
from heedful.errors import HeedfulError


def tone(rate, seconds=0.5):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.float32)


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a.wav", 8000, 1), ("LOUD.WAV", 44100, 2), ("잠깐.flac", 48000, 6), ("a.ogg", 22050, 1)],
)
def test_any_format_becomes_mono_at_the_daemons_rate(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate)
    audio = read_audio(tmp_path / name)
    assert audio.dtype == np.float32
    assert audio.shape == (RATE // 2,)
    assert level_db(audio - tone(RATE)) < -30


@pytest.mark.parametrize("name", ["out.wav", "out.flac"])
def test_what_is_written_reads_back_and_overloads_clip(tmp_path, name):
    write_audio(tmp_path / name, np.array([0.25, -0.5, 3, -3, np.nan], np.float32))
    assert read_audio(tmp_path / name) == pytest.approx([0.25, -0.5, 1, -1, 0], abs=1e-4)


def test_samples_that_are_not_numbers_spoil_nothing_around_them(tmp_path):
    audio = tone(48000)
    audio[[100, 200]] = np.nan, np.inf
    soundfile.write(tmp_path / "a.wav", audio, 48000, "FLOAT")
    assert level_db(read_audio(tmp_path / "a.wav") - tone(RATE)) < -40


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "not a file"),
        (os.mkfifo, "not a file"),
        (lambda path: path.write_text("words"), "as sound"),
        (lambda path: soundfile.write(path, np.zeros(0), RATE), "holds no sound"),
        (lambda path: soundfile.write(path, np.zeros(9), 2), "sample rate of 2 Hz"),
        (lambda path: soundfile.write(path, np.zeros(61 * 1000), 1000), "longer than"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, monkeypatch, make, complaint):
    monkeypatch.setattr(files, "MAX_SECONDS", 60)
    make(tmp_path / "bad.wav")
    with pytest.raises(HeedfulError, match=rf"bad\.wav.*{complaint}"):
        read_audio(tmp_path / "bad.wav")


def test_writing_into_a_missing_folder_says_so(tmp_path):
    with pytest.raises(HeedfulError, match=r"cannot write .*No such file"):
        write_audio(tmp_path / "gone" / "a.wav", tone(RATE))
