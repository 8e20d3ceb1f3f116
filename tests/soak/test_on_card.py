"""The figures that need a user or a load at the virtual card, which `heedful bench speed` cannot have."""

import time
from random import Random
from statistics import median

import numpy as np
import pytest

from heedful.audio.card import Captured
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.samples import BLOCK, RATE
from heedful.bench.barge_in.conditions import CONDITIONS
from heedful.bench.barge_in.corpus import read_corpus
from heedful.bench.barge_in.rig import replies_in
from heedful.bench.speed.on_card import own_daemon
from heedful.bench.speed.process import CARD_THREADS, CpuMeter, memory_mb
from heedful.config.settings import Settings
from heedful.service.client import call
from heedful.service.engines import load_engines
from tests.rig.busy_machine import every_core_busy, pauses_of_the_machine
from tests.rig.virtual_card import REAL_TIME
from tests.soak.talking import INTERRUPTS_EVERY, converse, wait_while

pytestmark = [pytest.mark.long, pytest.mark.realtime]


def test_the_wait_for_the_first_word_on_the_virtual_card(card, lines, tmp_path):
    """From the air and the loudspeaker's own signal, with no phrase cache and no chime."""
    config = tmp_path / "uncached.toml"
    config.write_text("[voice]\ncache_s = 0\n[wake]\nchime = false\n")
    waits_s = []
    with own_daemon(config) as daemon:
        daemon.wait_until_ready()
        for said in lines[0]:
            since = card.position()
            card.say(said.audio).wait()
            wait_while("listening", "thinking")
            time.sleep(0.2)
            call("stop")
            time.sleep(0.5)
            air, sounding = card.air(since), np.flatnonzero(np.abs(card.played(since)) > 1e-3)
            began = correlation_lag(air, said.audio)
            wait_s = (sounding[0] - began) / RATE - said.duration_s if len(sounding) else np.inf
            waits_s.append(wait_s if wait_s > 0 else np.inf)
    print(
        f"\nmedian wait {1000 * median(waits_s):.0f} ms; {waits_s.count(np.inf)} of {len(waits_s)} unanswered"
    )
    assert waits_s.count(np.inf) <= 0.1 * len(waits_s)


def correlation_lag(recording, sound):
    size = len(recording) + len(sound)
    return int(np.fft.irfft(np.fft.rfft(recording, size) * np.fft.rfft(sound, size).conj(), size).argmax())


def test_cpu_while_waiting_beside_a_television(card, corpus):
    talk = CONDITIONS["tv"].backdrop(70, read_corpus(corpus, "en", "all"), Random(0))
    with own_daemon(None) as daemon:
        daemon.wait_until_ready()
        card.say(talk)
        time.sleep(5)
        meter = CpuMeter(daemon.process.pid)
        time.sleep(60)
        meter.stop()
        assert not any(note["type"] == "woke" for note in call("notes"))
    print(
        f"\n{meter.percent():.1f} % of a core; the sound card's threads {meter.percent(CARD_THREADS):.1f} %"
    )


@pytest.mark.skipif(not REAL_TIME, reason="needs real-time priority; as root, set HEEDFUL_REAL_TIME=1")
def test_its_own_voice_on_a_saturated_machine(card):
    """Each daemon starts cold, with the usual short buffer. Some replies find the output asleep."""
    random, texts = Random(0), [text for kind in replies_in("en").values() for text in kind]
    notes, underruns, daemons, each = [], 0, 10, 5
    with pauses_of_the_machine(longer_than_s=0.05) as pauses:
        for _ in range(daemons):
            with own_daemon(None) as daemon:
                daemon.wait_until_ready()
                with every_core_busy():
                    for _ in range(each):
                        time.sleep(random.choice([0.4, 1, 1, 5]))
                        call("say", text=random.choice(texts).format(wake="hey jarvis"))
                        wait_while("idle", "thinking")
                        time.sleep(5)
                        call("stop")
                notes += call("notes")
                underruns += call("status")["card"]["underruns"]
    ducks = sum(note["type"] == "ducked" for note in notes)
    stops = sum(note["type"] == "stopped" and note["reason"] != "command" for note in notes)
    replies = sum(note["type"] == "reply_started" for note in notes)
    print(f"\n{replies} replies: {stops} stops, {ducks} ducks, {underruns} underruns, {len(pauses)} pauses")
    assert replies == daemons * each
    assert stops == 0


def test_the_daemons_cpu_against_its_engines_alone(card, lines):
    """The engines alone hear the same audio, take each utterance once and speak the same words."""
    turns = range(0, 40, 3)
    with own_daemon(None) as daemon:
        daemon.wait_until_ready()
        since, meter = card.position(), CpuMeter(daemon.process.pid)
        notes = [note for turn in turns for note in converse(card, lines, turn)]
        meter.stop()
        peak_mb = memory_mb(daemon.process.pid, peak=True)
        air, played = card.air(since), card.played(since)
    replies = {
        note["reply"]: " ".join(word[0] for word in note["words"]) for note in notes if "words" in note
    }
    requests, interruptions = lines
    utterances = [requests[turn % len(requests)] for turn in turns]
    utterances += [
        interruptions[turn // INTERRUPTS_EVERY % 2] for turn in turns if turn % INTERRUPTS_EVERY == 0
    ]

    engines, front_end = load_engines(Settings()), FrontEnd(Settings().echo)
    before_s = time.process_time()
    for end in range(BLOCK, len(air), BLOCK):
        block = Captured(end / RATE, air[end - BLOCK : end], played[end - BLOCK : end])
        cleaned = front_end.process(block, "loopback")
        engines.activity.hear(cleaned.gated)
        engines.wake_word.hear(cleaned.linear)
    for said in utterances:
        engines.recogniser.transcribe(None, said.audio, final=True)
        engines.voiceprinter(said.audio)
    for reply in replies.values():
        engines.voice.speak(reply)
    engines_s = time.process_time() - before_s
    daemon_s, card_s = meter.seconds(), meter.seconds(CARD_THREADS)
    print(
        f"\nover {len(air) / RATE:.0f} s: the daemon {daemon_s:.1f} s of CPU, "
        f"its engines alone {engines_s:.1f} s, {daemon_s / engines_s:.2f} times; "
        f"without the sound card's threads, {(daemon_s - card_s) / engines_s:.2f} times; "
        f"peak memory {peak_mb:.0f} MB"
    )
    print(
        {
            name: round(meter.seconds([name]), 1)
            for name in ("capture", "core", "recogniser", "synthesis", "reply")
        }
    )
    assert len(replies) >= 0.9 * len(turns)
