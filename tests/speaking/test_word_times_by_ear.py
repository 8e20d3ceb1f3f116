"""Word times against a witness that knows nothing of Piper's alignments: the audio is cut where a word is
said to end, and a recogniser reads both sides of the cut."""

import pytest

from heedful.audio.samples import RATE, resample, silence
from heedful.bench.barge_in.rig import replies_in
from heedful.bench.barge_in.transcripts import plain_words
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.hearing.recognisers import load_recogniser
from heedful.speaking.piper_voice import load_voice


def cuts(sentences, shifts_s):
    """For each shift of the cut: whether the word is read before it, and whether it is read after it."""
    voice, recogniser = (
        load_voice(Settings(), steady=True),
        load_recogniser(Settings(hearing=HearingSettings("moonshine"))),
    )

    def read(audio):
        padded = silence(len(audio) + RATE // 2)
        padded[RATE // 4 : RATE // 4 + len(audio)] = audio
        return plain_words(recogniser.transcribe(None, padded, final=True), "en").split()

    results = {shift: [] for shift in shifts_s}
    for sentence in sentences:
        speech = voice.speak(sentence)
        audio = resample(speech.audio, speech.rate, RATE)
        said = plain_words(sentence, "en").split()
        if read(audio) != said:
            continue  # the witness cannot read this sentence even whole
        for count, word in enumerate(speech.words[1:-1], 2):
            index = len(plain_words(" ".join(sentence.split()[:count]), "en").split()) - 1
            for shift, found in results.items():
                cut = max(0, round((word.end + shift) * RATE))
                found.append(
                    (said[index] in read(audio[:cut])[index:], read(audio[cut:])[:1] == [said[index]])
                )
    return {
        shift: [sum(column) for column in zip(*found, strict=True)] + [len(found)]
        for shift, found in results.items()
    }


def test_a_word_has_been_said_by_its_end_and_not_much_sooner():
    sentences = ["You can track the order in the app.", "We have 450 apples for the market."]
    results = cuts(sentences, [-0.2, 0])
    before, after, words = results[0]
    assert words >= 5
    assert before >= 0.8 * words
    assert after == 0
    assert results[-0.2][0] <= 0.6 * words


@pytest.mark.long
def test_word_ends_over_the_benchmarks_replies():
    sentences = [f"{part.rstrip('.')}." for text in replies_in("en")["everyday"] for part in text.split(". ")]
    results = cuts(sentences, [-0.2, -0.1, 0, 0.1])
    for shift, (before, after, words) in results.items():
        print(
            f"cut {shift:+.1f} s from the end: word read before it {before}/{words}, after it {after}/{words}"
        )
    before, after, words = results[0]
    assert before >= 0.9 * words
    assert after <= 0.01 * words
