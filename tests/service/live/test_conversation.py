"""The whole daemon through real PortAudio and ALSA, judged by a recording of its loudspeaker."""

import numpy as np
import pytest

from heedful.audio.samples import RATE
from heedful.bench.demo import order_desk
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.hearing.recognisers import load_recogniser
from tests.rig.service import Daemon, user_saying
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime

AUDIBLE = 0.001
SLACK_S = 0.15  # a word's quiet ends, which a recording does not show


def sounding(audio, above=AUDIBLE):
    return np.flatnonzero(np.abs(audio) > above) / RATE


def test_an_interrupted_reply_is_stored_as_far_as_it_sounded(tmp_path):
    # With this buffer, only a flush that drops it can end the sound where the history says.
    config = f'skills.folders = ["{order_desk()}"]\nwake.chime = false\naudio.buffer_ms = 300'
    question, interruption = user_saying("Hey Jarvis, where is my order?"), user_saying("Wait, stop.")
    with VirtualCard() as card, Daemon(card, tmp_path, config) as daemon:
        daemon.wait_until("idle")
        card.say(question)
        began = wait_for(lambda: sounding(card.played())[:1].tolist(), "the reply")[0]
        wait_for(lambda: card.position() > began + 1.2, "the first words")
        card.say(interruption).wait()
        stopped = daemon.wait_for_note("stopped")
        (cut,) = wait_for(daemon.cut_replies, "the cut reply")
        settled = card.position()
        wait_for(lambda: card.position() > settled + 1.0, "a second of the silence after it")
        played, air = card.played(began), card.air(began)

        assert sounding(played)[-1] < settled - began, "the sound went on after the stop"
        assert " ".join(filter(None, (cut["text"], cut["talked_over"], cut["unheard"]))).startswith(
            "Your order will arrive at 7 PM."
        )
        assert "450" in cut["unheard"]

        # Word times count from the start of the reply's audio; the recording, from its first sound.
        ends = [end - stopped["words"][0][1] for _, _, end in stopped["words"]]
        heard, through = len(cut["text"].split()), len(f"{cut['text']} {cut['talked_over']}".split())
        sound_ended = sounding(played, 0.0002)[-1]
        assert 0 < heard <= through
        assert ends[through - 1] <= sound_ended + SLACK_S, "a word that never sounded is stored as played"
        assert ends[through] >= sound_ended - SLACK_S, "a word that sounded in full is stored as unheard"

        # The echo is a plain copy, so what is left of the air without it is the user.
        user = air[: len(played)] - played[: len(air)] * card.echo_gain
        user_began = sounding(user, 0.02)[0]
        assert ends[heard] >= user_began - SLACK_S, "a word from before the user spoke is not stored as heard"

        recogniser = load_recogniser(Settings(hearing=HearingSettings("moonshine")))
        by_ear = recogniser.transcribe(None, played[: round(sound_ended * RATE)], True).lower()
        assert "order" in by_ear
        assert "total" not in by_ear

        card.say(user_saying("Hey Jarvis, how much is it?"))
        answer = wait_for(lambda: [t for t in daemon.history() if "450" in t["text"]], "the total")[0]
        assert not answer["interrupted"]
        assert "where is my order" not in daemon.log().lower()
