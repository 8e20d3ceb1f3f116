"""Word times against witnesses that know nothing of Piper's alignments."""

import numpy as np
import pytest

from heedful.audio.samples import RATE, resample
from heedful.bench.barge_in.rig import replies_in
from heedful.bench.barge_in.transcripts import plain_words
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.hearing.recognisers import load_recogniser
from heedful.speaking.piper_voice import load_voice

MARGIN = RATE // 5


@pytest.fixture(scope="module")
def voice():
    return load_voice(Settings(), steady=True)


def test_a_recogniser_finds_each_word_before_its_end_and_the_next_one_after(voice):
    recogniser = load_recogniser(Settings(hearing=HearingSettings("moonshine")))

    def read(audio):
        return plain_words(recogniser.transcribe(None, np.pad(audio, MARGIN), final=True), "en").split()

    speech = voice.speak("We have 450 apples for $2 each today.")
    audio = resample(speech.audio, speech.rate, RATE)
    ends = {word.text: round(word.end * RATE) for word in speech.words}
    for word, last, following in [
        ("have", "have", "four"),
        ("450", "fifty", "apples"),
        ("$2", "dollars", "each"),
    ]:
        assert read(audio[: ends[word]])[-1] == last
        assert read(audio[ends[word] :])[0] == following


@pytest.mark.long
def test_word_ends_against_the_letter_times_of_a_ctc_model(voice):
    import torch
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

    name = "facebook/wav2vec2-base-960h"
    processor, model = Wav2Vec2Processor.from_pretrained(name), Wav2Vec2ForCTC.from_pretrained(name)

    def letter_times(audio):
        """For each word that the model reads, when it emits each letter."""
        inputs = processor(np.pad(audio, MARGIN), sampling_rate=RATE, return_tensors="pt")
        with torch.no_grad():
            ids = model(inputs.input_values).logits[0].argmax(-1).tolist()
        words = [[]]
        for frame, token in enumerate(processor.tokenizer.convert_ids_to_tokens(ids)):
            if token == "|":
                words.append([])
            elif len(token) == 1:
                words[-1].append((frame * 320 + 200 - MARGIN) / RATE)
        return [word for word in words if word]

    after_last, after_next = [], []
    for sentence in (part for text in replies_in("en")["everyday"] for part in text.split(". ")):
        speech = voice.speak(f"{sentence.rstrip('.')}.")
        heard = letter_times(resample(speech.audio, speech.rate, RATE))
        counts = np.cumsum([len((word.spoken or word.text).split()) for word in speech.words])
        if counts[-1] == len(heard):  # otherwise its words cannot be paired with ours
            for word, count in zip(speech.words[:-1], counts, strict=False):
                after_last.append(word.end - heard[count - 1][-1])
                after_next.append(word.end - heard[count][0])
    for what, delays in (("its last letter", after_last), ("the next word's first", after_next)):
        spread = (1000 * np.percentile(delays, [0, 5, 50, 95, 100])).round()
        print(f"{len(delays)} word ends, ms after {what} (least, 5 %, median, 95 %, most): {spread}")
    assert len(after_last) >= 250
    assert min(after_last) >= 0
    assert np.percentile(np.abs(after_next), 95) <= 0.08
