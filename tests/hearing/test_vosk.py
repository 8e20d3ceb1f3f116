"""The real Vosk engine. It runs the Korean model, since no English one can be had in CI."""

import subprocess
import threading
from dataclasses import replace

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, gain, silence
from heedful.bench.barge_in.transcripts import word_errors
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings, VoiceSettings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.actions import Recognise
from heedful.conversation.exchange import Strain
from heedful.hearing import vosk as vosk_module
from heedful.hearing.recognisers import load_recogniser, load_sound_judge
from heedful.hearing.tape import Tape
from heedful.hearing.transcriber import Transcriber
from heedful.hearing.wake_check import load_wake_check
from heedful.models.catalogue import SCENE_VOICE, locate
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice

REPLY = "This reply is long enough to be talked over for a good few seconds, and then some more."


@pytest.fixture(scope="module")
def korean():
    hearing = HearingSettings("vosk", locate("vosk-ko-test", ModelSettings()))
    return Settings("ko", hearing=hearing, voice=VoiceSettings("en_US-ljspeech-medium"))


@pytest.fixture(scope="module")
def engines(korean):
    return load_engines(korean, steady=True)


@pytest.fixture(scope="module")
def yes_yes(tmp_path_factory):
    path = tmp_path_factory.mktemp("korean") / "said.wav"
    subprocess.run(["espeak-ng", "-v", "ko", "-w", path, "네네"], check=True)
    return at_level(read_audio(path), -26)


def over_a_reply(settings, engines, audio):
    sounds = silence(5 * RATE)
    lay(sounds, audio, 2)
    return Replayer(settings, engines).run(Stage(4.5, sounds=sounds, reply=REPLY, user_level_db=-26), STEADY)


def test_it_gives_partials_and_one_stream_does_not_leak_into_the_next(engines, yes_yes):
    vosk = engines.recogniser
    audio = np.concatenate([silence(RATE // 5), yes_yes, silence(RATE // 4)])
    audio += np.random.default_rng(0).standard_normal(len(audio), np.float32) * gain(-62)
    assert vosk.name == "vosk"
    assert set(vosk.transcribe(1, audio, final=True)) - {" "} == {"네"}
    partials = [vosk.transcribe(2, audio[:end], final=False) for end in range(2000, len(audio) + 2000, 2000)]
    assert not partials[0] and partials[-1]
    assert vosk.transcribe(3, audio[-RATE // 4 :], final=True) == ""


def test_a_result_is_forced_at_the_end_of_a_backchannel_and_it_talks_on(korean, engines, yes_yes):
    notes = over_a_reply(korean, engines, yes_yes).notes
    ended = next(note for note in notes if note.type == "speech_ended")
    forced = next(note for note in notes if note.fields.get("final"))
    assert forced.fields["text"]
    assert forced.t - ended.t < 0.25
    assert [note.type for note in notes if note.type in ("ducked", "restored", "stopped")] == [
        "ducked",
        "restored",
    ]


def test_the_sound_judge_stops_it_beside_a_vosk_that_knows_no_stop(engines):
    english = Settings()
    both = replace(engines, judge_sound=load_sound_judge(english, engines.recogniser))
    stop = at_level(spoken(load_voice(english, SCENE_VOICE, steady=True), "Stop!"), -26)
    result = over_a_reply(english, both, stop)
    assert [note.fields["reason"] for note in result.notes if note.type == "stopped"] == ["stop"]
    assert [turn["role"] for turn in result.history] == ["assistant"]


@pytest.fixture(scope="module")
def sentence(corpus):
    """A few words of real Korean speech."""
    path = corpus.with_name("corpus-2") / "request" / "pansori-sentence-whole-013.flac"
    if not path.exists():
        pytest.skip("needs the second corpus")
    return at_level(read_audio(path), -26)[round(1.6 * RATE) : round(5.6 * RATE)]


def test_the_models_marks_are_taken_out():
    assert vosk_module.plain("[7] 시 [30] 분 <UNK> 에 [unk]") == "7 시 30 분 에"


def test_results_forced_in_mid_sentence_keep_its_context(engines, sentence):
    vosk, step = engines.recogniser, RATE * 6 // 10
    ends = range(step, len(sentence) + step, step)
    unbroken = vosk.transcribe(None, sentence, final=True)
    *_, broken = (vosk.transcribe("broken", sentence[:end], final=True) for end in ends)
    pieces = " ".join(vosk.transcribe(None, sentence[end - step : end], final=True) for end in ends)
    assert "정체성" in unbroken
    assert 2 * word_errors(unbroken, broken, "ko")[0] < word_errors(unbroken, pieces, "ko")[0]


def test_rivals_come_best_first_within_reach(engines, sentence):
    vosk = engines.recogniser
    best = vosk.transcribe(None, sentence[::-1].copy(), final=True)
    texts, behind = zip(*vosk.other_hearings(sentence, 5.0), strict=True)
    assert texts[0] == best and len(set(texts)) > 1
    assert list(behind) == sorted(behind) and behind[0] == 0 and behind[-1] <= 5
    assert vosk.other_hearings(sentence, 0.0) == [(best, 0.0)]
    assert {text.split()[0] for text, _ in vosk.other_hearings(sentence, 5.0, 1)} == {best.split()[0]}


@pytest.mark.parametrize(("noticed_after_s", "reads"), [(0.17, False), (0.22, False), (-0.04, True)])
def test_nothing_of_the_wake_word_leads_the_request(korean, engines, sentence, noticed_after_s, reads):
    """The call is the same voice backwards: a name that Vosk lacks. If it is noticed early, only how the
    request reads can tell where it ended."""
    call, request = sentence[::-1][: RATE * 7 // 10], sentence[round(1.43 * RATE) :]
    tape, audio = Tape(), np.concatenate([call, request])
    tape.write(audio, end := len(audio) / RATE)

    def strain(text):
        return Strain(float(reads and not text.startswith("주제")))

    hearer = Transcriber(tape, engines.recogniser, None, None, lambda _: "none", load_lexicon(korean), strain)
    job = Recognise(1, 0, end, True, True, len(call) / RATE + noticed_after_s, expects_request=True)
    assert hearer.handle(job).text.startswith("주제")


def test_a_worn_decoder_is_renewed_between_streams_and_hears_the_same(engines, yes_yes, monkeypatch):
    vosk, audio = engines.recogniser, np.concatenate([silence(RATE // 5), yes_yes, silence(RATE // 4)])
    monkeypatch.setattr(vosk_module, "RENEW_AFTER_S", 0.5)
    used = []
    for _ in range(3):
        for thread in threading.enumerate():
            if thread.name == "vosk renewal":
                thread.join()
        assert "네" in vosk.transcribe(None, audio, final=True)
        assert vosk.words_before(0.1) == 0 < vosk.words_before(len(audio) / RATE)
        used.append(vosk._decoders.current)
    assert len(set(map(id, used))) == 3


def test_in_english_moonshine_hears_the_request_whatever_vosk_makes_of_it(korean, engines):
    english = Settings(hearing=HearingSettings(vosk_model=korean.hearing.vosk_model))
    pair = load_recogniser(english)
    check = load_wake_check(english, engines.wake_word, pair)
    assert check.moonshine is pair.moonshine
    said = at_level(
        spoken(load_voice(english, SCENE_VOICE, steady=True), "Hey Jarvis, what is twelve times fourteen?"),
        -26,
    )
    assert not pair.transcribe(1, said, final=False).isascii()
    sounds = np.concatenate([silence(RATE), said])
    both = replace(engines, recogniser=pair, judge_sound=load_sound_judge(english, pair), check_wake=check)
    history = Replayer(english, both).run(Stage(len(sounds) / RATE + 2, sounds=sounds), STEADY).history
    assert "168" in history[1]["text"] + history[1].get("unheard", "")
