"""The doctor's comparison of the recognisers."""

import re

import pytest

from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.config.voice import ModelSettings
from heedful.doctor.recognisers import Score, advice, compare_recognisers
from heedful.models.catalogue import locate
from heedful.service.engines import load_engines


def test_a_vosk_that_cannot_understand_is_advised_against():
    settings = Settings(hearing=HearingSettings("vosk", locate("vosk-ko-test", ModelSettings())))
    moonshine, vosk, verdict = compare_recognisers(settings, load_engines(settings, steady=True))
    assert int(re.match(r"moonshine: (\d+) of 44 words wrong", moonshine.text)[1]) <= 4
    assert int(re.match(r"vosk: (\d+) of 44 words wrong", vosk.text)[1]) >= 40
    assert (verdict.verdict, verdict.setting) == ("warning", 'hearing.recogniser = "auto"')


@pytest.mark.parametrize(
    ("wrong", "wait_s", "setting"),
    [(2, 0.9, ""), (2, 0.2, 'hearing.recogniser = "vosk"'), (12, 0.2, ""), (3, 2.0, "")],
)
def test_vosk_is_advised_only_when_it_is_clearly_better(wrong, wait_s, setting):
    assert (
        advice(Score("moonshine", 3, 44, 1.0), Score("vosk", wrong, 44, wait_s), "moonshine").setting
        == setting
    )
