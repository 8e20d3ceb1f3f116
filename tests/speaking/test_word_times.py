import numpy as np

from heedful.speaking.word_times import word_spans


def ends(words, sentence):
    spans = word_spans([list(word) for word in words], list(sentence), np.arange(len(sentence) + 1.0))
    return [sentence[: int(end)] for _, end in spans]


def test_words_that_espeak_runs_together_are_told_apart():
    assert ends(["ˈɪn", "ðə", "ˈæp"], "ɪnðə ˈæp.") == ["ɪn", "ɪnðə ", "ɪnðə ˈæp."]


def test_a_linking_sound_goes_to_the_earlier_word():
    assert ends(["fɔ", "ə"], "fɔɹə") == ["fɔɹ", "fɔɹə"]


def test_repeated_words_keep_their_order_and_silent_ones_take_no_time():
    assert ends(["no", "", "no", "no"], "no no no") == ["no ", "no ", "no no ", "no no no"]
