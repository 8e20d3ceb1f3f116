"""Someone who never stops talking, through everything but the recogniser and the voice."""

import gc
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from heedful.audio.samples import RATE
from heedful.bench.replay import Replayer, Run, Stage
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from tests.rig.service import user_saying

WARM_S, LASTS_S = 50, 130  # by the first, the tape is full


def test_someone_who_never_stops_talking_cannot_grow_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("heedful.service.speaker._LEVELS_KEPT", 500)  # so that it fills as soon
    settings, longest = Settings(hearing=HearingSettings("moonshine")), 0

    def transcribe(stream, audio, final):
        nonlocal longest
        longest = max(longest, len(audio))
        return "and another thing " * (1 + len(audio) // RATE)

    deaf = SimpleNamespace(name="deaf", streaming=False, transcribe=transcribe, other_hearings=lambda *_: [])
    # These share the recogniser's encoder, which keeps its last input.
    without = dict.fromkeys(("judge_sound", "check_wake", "spot_over_talk"))
    engines = replace(load_engines(settings, steady=True), recogniser=deaf, **without)
    talk = np.resize(user_saying("and then we all went along the river in the morning"), LASTS_S * RATE)
    stage = Stage(LASTS_S, sounds=talk, buttons=tuple((at, 0.1) for at in range(0, LASTS_S, 20)))
    card = Replayer(settings, engines).card(stage, record=False)
    run, held, requests = Run(settings, engines, stage, card, STEADY, tmp_path), [], 0
    tracemalloc.start()
    try:
        for until in (WARM_S, LASTS_S):
            while card.now() < until:
                run.advance()
                requests += sum(note.type == "request" for note in run.notes)
                run.notes.clear()
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
        run.finish()
    assert requests >= 2, "it must have been listening"
    assert 10 < longest / RATE < settings.conversation.max_utterance_s + 2
    assert held[1] - held[0] < 200_000  # the audio would be 5 MB, and its frames 0.6 MB
