"""A small seeded part of the benchmark, with fixed costs, against regressions. It uses the tuning half, so
that making it pass never leaks into the reported figures."""

import pytest

from heedful.bench.barge_in.corpus import read_corpus
from heedful.bench.barge_in.figures import summarise
from heedful.bench.barge_in.plan import Selection, plan
from heedful.bench.barge_in.rig import Rig, Variant
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings


@pytest.fixture(scope="module")
def measure(corpus, tmp_path_factory):
    settings = Settings(hearing=HearingSettings("moonshine"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        rig = Rig(
            settings, read_corpus(corpus, "en", "tune"), Variant(steady=True, baselines=False, replies=2)
        )

    def measure(selection):
        return summarise([trial.run(rig) for trial in plan(rig.corpus, selection, settings.wake.word)])

    return measure


def test_barge_in_is_quick_and_accurate(measure):
    figures = measure(Selection(("interruptions",), ("normal",), limit=8))["interruptions"]["normal"][
        "heedful"
    ]
    assert figures["errors"]["of"] == 32
    assert figures["errors"]["count"] <= 2
    assert figures["yield_request"]["median_ms"] <= 150
    assert figures["stop_request"]["median_ms"] <= 700
    assert figures["volume_back"]["median_ms"] <= 400
    assert figures["heard_unplayed"] == 0


def test_a_minute_of_its_own_voice_and_a_real_devices_echo_stop_nothing(measure):
    figures = measure(Selection(("own-voice",), minutes=1))["no_user"]
    assert figures["own voice"]["stops"]["heedful"] == {"stops": 0, "minutes": 1, "an_hour": 0}
    assert figures["own voice"]["ducks"] <= 1
    assert figures["device echo"]["stops"]["heedful"]["stops"] == 0


def test_the_wake_word_is_heard_in_every_condition(measure):
    figures = measure(Selection(("wake",), limit=2))
    assert len(figures["wake_missed"]) == 4
    assert sum(missed["count"] for missed in figures["wake_missed"].values()) <= 1
    assert figures["false_wakes"]["count"] == 0
