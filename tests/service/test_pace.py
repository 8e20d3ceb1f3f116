"""Batches and hushes save wake-ups, and must cost no decision."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heedful.audio.samples import BLOCK_S, RATE, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, spoken
from heedful.config.settings import Settings
from heedful.conversation.events import Frame
from heedful.conversation.loudness import Loudness
from heedful.conversation.state import State
from heedful.models.catalogue import SCENE_VOICE
from heedful.service import pace
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice
from tests.conversation.world import POLICY

REPLY = "The parcel left the depot this morning, and it should be with you by the end of the afternoon."


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=80))
def test_the_core_gets_every_sound_with_the_frame_before_it_and_never_a_long_step(blocks):
    pacer, told = pace.Pacer(lambda _: None), [0]
    for number, (hushed, ends_batch) in enumerate([*blocks, (False, True)], 1):
        pacer.add(Frame(number), hushed)
        told += [frame.t for frame in pacer.take()] if ends_batch else []
    sounding = {number for number, (hushed, _) in enumerate(blocks, 1) if not hushed}
    assert sounding | {number - 1 for number in sounding} <= set(told)
    assert 0 < min(np.diff(told)) <= max(np.diff(told)) <= 0.1 / BLOCK_S


def test_it_dozes_when_idle_until_there_is_a_hint_of_a_voice():
    paces = []
    pacer, idle = pace.Pacer(paces.append), State(POLICY, t=10.0, fault=None)
    pacer.follow(idle)
    pacer.add(Frame(10.0, speech=0.25))
    for t in (10.0, 11.0, 12.0):
        pacer.follow(replace(idle, t=t))
    assert paces == [pace.DOZING, pace.EASY, pace.DOZING]


def test_it_dozes_beside_a_television_too():
    paces = []
    pacer = pace.Pacer(paces.append)
    pacer.add(Frame(10.0, speech=0.9))
    for talked_s in (1, 5):
        pacer.follow(State(POLICY, t=10.0, fault=None, loudness=Loudness().with_talk(-30, talked_s)))
    assert paces == [pace.EASY, pace.DOZING]


@pytest.fixture(scope="module")
def when():
    """Plays a scene in which the user speaks, and gives the time of the first note of each kind."""
    replayer = Replayer(Settings(), load_engines(Settings(), steady=True))
    voice = load_voice(Settings(), SCENE_VOICE, steady=True)

    def when(at_s, text, until, **more):
        sounds = np.concatenate([silence(round(at_s * RATE)), at_level(spoken(voice, text), -26)])
        stage = Stage(at_s + 5, sounds=sounds, **more)
        result = replayer.run(stage, STEADY, lambda run: any(note.type == until for note in run.notes))
        return next(note.t for note in result.notes if note.type == until)

    return when


@pytest.mark.parametrize("blocks_later", range(3))
def test_batches_delay_a_duck_by_at_most_one_block(when, monkeypatch, blocks_later):
    scene = (2 + blocks_later * BLOCK_S, "Can I change the address?", "ducked")
    batched = when(*scene, reply=REPLY, user_level_db=-26)
    monkeypatch.setattr(pace, "_pace_for", lambda *_: pace.PROMPT)
    assert batched - when(*scene, reply=REPLY, user_level_db=-26) < 1.5 * BLOCK_S


def test_batches_do_not_delay_the_end_of_a_turn(when, monkeypatch):
    scene = (5, "Hey Jarvis, what time is it?", "request")
    batched = when(*scene)
    monkeypatch.setattr(pace, "_pace_for", lambda *_: pace.PROMPT)
    assert batched == pytest.approx(when(*scene), abs=BLOCK_S / 2)
