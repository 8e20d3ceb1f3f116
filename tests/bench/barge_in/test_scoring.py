"""The measuring instruments, against inputs whose answers are known."""

import math

import numpy as np
import pytest

from heedful.audio.mixer import Mixer
from heedful.audio.samples import RATE, silence
from heedful.bench.barge_in.figures import share, times
from heedful.bench.barge_in.loudspeaker import Playout
from heedful.bench.barge_in.recorded_voice import RecordedVoice
from heedful.bench.barge_in.rules import FRAME_S, RULES, Hearing
from heedful.bench.barge_in.transcripts import HeldToVoskTiming, word_errors
from heedful.bench.barge_in.trials import outcome
from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.heard import Word
from heedful.speaking.speech import Speech


class Hisser:
    """Half a second of noise for each of two words, then half a second's pause."""

    spoken = 0

    def speak(self, text, rate=1.0):
        self.spoken += 1
        noise = np.random.default_rng(len(text)).normal(0, 0.1, RATE).astype(np.float32)
        return Speech(
            np.concatenate([noise, silence(RATE // 2)]), RATE, (Word("one", 0, 0.5), Word(text, 0.5, 1))
        )


@pytest.fixture
def played(tmp_path):
    """Plays through the real mixer for four seconds, doing each cue at its time."""
    voice = RecordedVoice(Hisser(), tmp_path, lambda *_: None)

    def play(cues):
        mixer, speaker = Mixer(), []
        actions = {
            "play": lambda text: mixer.play(1, voice.speak(text).audio, RATE),
            "duck": mixer.duck,
            "drop": mixer.drop,
            "chime": lambda _: mixer.chime(),
        }
        for step in range(400):
            for _, action, argument in (cue for cue in cues if round(cue[0] * 100) == step):
                actions[action](argument)
            speaker.append(mixer.render(RATE // 100, step / 100))
        return Playout(np.concatenate(speaker), voice.given, 1.0)

    return play


def test_a_duck_is_timed_even_in_a_pause(played):
    playout = played([(0.1, "play", "two."), (0.1, "play", "three."), (1.2, "duck", 15), (1.8, "duck", 0)])
    assert playout.yielded_at(1.0) == pytest.approx(1.2, abs=0.01)
    assert playout.restored_at(1.0) == pytest.approx(1.83, abs=0.02)
    assert playout.cut_at is None


def test_a_shallow_duck_is_no_yield(played):
    assert played([(0, "play", "two."), (0.2, "duck", 6)]).yielded_at(0) is None


def test_a_stop_is_timed_whatever_sounds_after_it(played):
    playout = played([(0, "play", "two."), (0.6, "duck", 15), (1.1, "drop", 1), (1.3, "chime", None)])
    assert playout.cut_at == pytest.approx(1.1, abs=0.01)
    assert (playout.words_before_last_duck(), playout.words_played()) == (1, 2)


@pytest.mark.parametrize(("first", "gaps"), [("two,", 1), ("two.", 0)])
def test_waiting_for_synthesis_is_a_gap_only_inside_a_sentence(played, first, gaps):
    playout = played([(0, "play", first), (2, "play", "three.")])
    assert (playout.gaps_in_sentences(), playout.cut_at) == (gaps, None)


def test_a_reply_is_followed_through_a_wait_in_which_it_was_ducked(played):
    playout = played([(0, "play", "two,"), (1.7, "duck", 15), (2, "play", "three."), (2.6, "drop", 1)])
    assert playout.yielded_at(1.4) == pytest.approx(1.5)
    assert (playout.words_played(), playout.cut_at) == (3, pytest.approx(2.6))


def test_speech_is_synthesised_once_across_runs(tmp_path):
    RecordedVoice(Hisser(), tmp_path, lambda *_: None).speak("two.")
    again = Hisser()
    voice = RecordedVoice(again, tmp_path, lambda *_: None)
    before = again.spoken
    assert voice.speak("two.").words == (Word("one", 0, 0.5), Word("two.", 0.5, 1))
    assert again.spoken == before


@pytest.mark.parametrize(
    ("kind", "stopped_at", "expected"),
    [
        ("command", 3.9, "right"),
        ("command", 4.1, "missed"),
        ("request", 1.9, "missed"),
        ("request", None, "missed"),
        ("backchannel", None, "right"),
        ("nonspeech", 4.5, "false stop"),
    ],
)
def test_outcomes(kind, stopped_at, expected):
    assert outcome(kind, stopped_at, onset=2, offset=3) == expected


def test_shares_have_wilsons_interval_and_misses_are_infinite_times():
    assert share([True] * 10 + [False] * 90) == {
        "count": 10,
        "of": 100,
        "percent": 10,
        "interval": [5.5, 17.4],
    }
    assert times([0.3, 0.1, 0.2, math.inf, 0.4]) == {"median_ms": 300, "p90_ms": None, "of": 5}


def test_word_errors_ignore_how_words_are_written():
    assert word_errors("set it to twenty one don't", "Set it to 21, don't!", "en") == (0, 6)
    assert word_errors("turn on the light", "turn the red lights", "en") == (3, 4)
    assert word_errors("turn on", "", "en") == (2, 2)


def test_vosk_timing_gives_late_plain_partials_and_a_whole_forced_result():
    class Counter:
        name = "counter"

        def transcribe(self, stream, audio, final):
            return f"Heard {len(audio) * 100 // RATE}."

    held = HeldToVoskTiming(Counter(), "en", lambda _: None)
    partials = [held.transcribe(1, silence(int(seconds * RATE)), False) for seconds in (0.75, 0.85, 1.0, 1.1)]
    assert partials == ["", "heard forty eight", "heard forty eight", "heard seventy two"]
    assert held.transcribe(1, silence(RATE * 12 // 10), True) == "heard one hundred twenty"


@pytest.fixture
def hearing():
    return Hearing(load_lexicon(Settings()))


def firing(hearing):
    return {name for name, rule in RULES.items() if rule(hearing)}


def test_when_the_rules_stop_for_sound_alone(hearing):
    first = {}
    for frame in range(1, 30):
        hearing.add_frame(0.9 if frame <= 10 else 0.0, -26)
        for name in firing(hearing):
            first.setdefault(name, round(frame * FRAME_S, 3))
    assert first == {"any voice": 0.032, "Pipecat default": 0.192, "LiveKit offline": 0.512}


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Yes, yes, yes, yes.", set()),
        ("Stop.", {"Bolna", "stop word only"}),
        ("What about Friday?", {"Pipecat three words"}),
        ("And what about Friday?", {"Pipecat three words", "Bolna"}),
    ],
)
def test_which_rules_stop_for_words(hearing, text, others):
    hearing.text, hearing.final = text, True
    assert firing(hearing) == {"Pipecat default", "LiveKit offline", *others}
