"""A second voice over running talk, on the half of the speakers that the network never heard."""

import numpy as np
import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE
from heedful.bench.barge_in.corpus import read_corpus
from heedful.bench.scene import at_level
from heedful.config.settings import Settings
from heedful.hearing.moonshine import Encoder
from heedful.hearing.recognisers import MOONSHINE
from heedful.hearing.talk_spotter import BEFORE, WINDOW, TalkSpotter
from heedful.models.catalogue import locate


@pytest.fixture(scope="module")
def spot():
    return TalkSpotter(Encoder(locate(MOONSHINE, Settings().models)))


def test_stop_is_heard_under_talk_as_loud_and_the_talk_alone_is_one_voice(spot, corpus):
    clips = read_corpus(corpus, "en", "report")
    talks = [at_level(read_audio(clip.file), -26) for clip in clips.of_kind("babble")]
    stops = [clip for clip in clips.of_kind("command") if clip.text == "stop"][:28]
    alone, mixed = [], []
    for number, clip in enumerate(stops):
        talk = talks[number % len(talks)][number // len(talks) * RATE :][: BEFORE + WINDOW].copy()
        alone.append(spot(talk))
        word = read_audio(clip.file)[round(clip.onset_s * RATE) : round(clip.offset_s * RATE)]
        talk[-len(word) - RATE // 10 : -RATE // 10] += at_level(word, -26)
        mixed.append(spot(talk))
    assert np.median([each.stop for each in mixed]) > 0.9
    assert np.median([each.somebody for each in alone]) < 0.2


def test_with_no_talk_before_it_there_is_no_second_voice(spot):
    assert spot(np.ones(WINDOW, np.float32)).somebody == 0
